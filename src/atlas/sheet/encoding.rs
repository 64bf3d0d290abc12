//! How an image file holds its texels, so that what replaces it can hold them the same way.

use exr::meta::header::{ImageAttributes, LayerAttributes};

use crate::texture::ktx2_file::Annotations;

/// The numbers in one channel. Each holds every value of those before it, but for a half, which is coarser
/// than a word near 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// 8 bits, from 0 to 1.
    #[default]
    Byte,
    /// 16 bits, from 0 to 1.
    Word,
    /// A 16-bit float.
    Half,
    /// A 32-bit float.
    Float,
}

impl Depth {
    /// The least depth that holds the values of both.
    pub fn holding(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Word, Self::Half) => Self::Float,
            (_, deeper) => deeper,
        }
    }

    /// Whether it holds values outside 0 to 1.
    pub fn is_float(self) -> bool {
        self >= Self::Half
    }

    /// In one number.
    pub fn bytes(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Word | Self::Half => 2,
            Self::Float => 4,
        }
    }
}

/// The channels of a file, but for alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channels {
    /// One, which is read as all three.
    Grey,
    /// Two, as a normal map may have.
    RedGreen,
    /// All three.
    #[default]
    Rgb,
}

/// How an image file holds its texels. The default is 8-bit RGBA that says nothing more.
#[derive(Clone, Debug, Default)]
pub struct Encoding {
    /// Of each channel.
    pub depth: Depth,
    /// The channels of colour.
    pub channels: Channels,
    /// Whether the file has no alpha channel.
    pub lacks_alpha: bool,
    /// What the file says of its alpha, if it says anything.
    pub is_premultiplied: Option<bool>,
    /// What the file says its colours mean.
    pub colour_space: ColourSpace,
    /// A PNG's whole chunks of text and of pixel size.
    pub png_notes: Vec<u8>,
    /// For an OpenEXR file.
    pub exr: Option<ExrHeader>,
    /// For a DDS or KTX2 file.
    pub container: Option<ContainerHeader>,
    /// What the file has that isn't read, and so can't be written again.
    pub unread: Option<&'static str>,
}

/// What an engine or an editor needs to show the colours as they were meant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColourSpace {
    /// A PNG's whole colour chunks, its profile among them.
    pub png_chunks: Vec<u8>,
    /// The ICC profile of any other kind of file.
    pub profile: Option<Vec<u8>>,
}

/// The attributes of an OpenEXR file, which its replacement gets too.
#[derive(Clone, Debug)]
pub struct ExrHeader {
    /// Those of the whole file.
    pub image: ImageAttributes,
    /// Those of the layer that was read.
    pub layer: LayerAttributes,
    /// The name of the one channel of a grey image.
    pub grey_channel: Option<String>,
}

/// What the header of a DDS or KTX2 file says.
#[derive(Clone, Debug, Default)]
pub struct ContainerHeader {
    /// Whether a sampler decodes it as sRGB. A DDS file's old header leaves that to the engine.
    pub is_srgb: Option<bool>,
    /// Whether it has more levels than one, or asks the loader to make them.
    pub has_mips: bool,
    /// Whether its first row is the lowest. The images are held top down all the same.
    pub is_bottom_up: bool,
    /// Whether it is Basis Universal, which is read but never written.
    pub is_basis: bool,
    /// What else a KTX2 file says.
    pub annotations: Annotations,
}

impl Encoding {
    /// Whether it is a DDS or KTX2 file that an engine samples mips of.
    pub fn has_mips(&self) -> bool {
        self.container.as_ref().is_some_and(|header| header.has_mips)
    }

    /// For a page that takes its frames from all these files. It has a colour space if they agree on one.
    pub fn shared<'a>(encodings: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut encodings = encodings.into_iter();
        let first = encodings.next().cloned().unwrap_or_default();
        let mut shared = Self { png_notes: Vec::new(), container: None, unread: None, ..first };
        for other in encodings {
            shared.depth = shared.depth.holding(other.depth);
            if other.exr.is_none() {
                shared.exr = None;
            }
            shared.lacks_alpha &= other.lacks_alpha;
            if shared.channels != other.channels {
                shared.channels = Channels::Rgb;
            }
            if shared.is_premultiplied != other.is_premultiplied {
                shared.is_premultiplied = None;
            }
            if shared.colour_space != other.colour_space {
                shared.colour_space = ColourSpace::default();
            }
        }
        // Every engine takes 8-bit RGBA. A grey profile fits only a grey image.
        if shared.depth == Depth::Byte && shared.colour_space == ColourSpace::default() {
            shared.channels = Channels::Rgb;
            shared.lacks_alpha = false;
        }
        shared
    }
}
