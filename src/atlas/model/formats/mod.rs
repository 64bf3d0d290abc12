//! Model files. Each reader gives the same [`ModelFile`]: meshes, and the images that their materials bind.

#[cfg(feature = "fbx")]
mod fbx;
pub(super) mod gltf;
pub(super) mod obj;
pub(crate) mod references;
mod settings;

use rustc_hash::FxHashMap;

use self::references::{ImageContent, ImageFile};
pub use self::settings::ModelSettings;
use super::part::{Binding, Part};
use crate::atlas::formats::images;
use crate::atlas::sheet::map::MapName;
use crate::atlas::{Format, Map, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source, text};

pub(crate) const EXTENSIONS: &[&str] = &["gltf", "glb", "obj", "fbx"];

pub(crate) fn is_model(source: &Source) -> bool {
    EXTENSIONS.contains(&source.extension().as_str())
}

/// Whether it is a compiler's `.obj` file, and not Wavefront's text.
#[cfg(feature = "cli")]
pub(crate) fn is_object_code(source: &Source) -> bool {
    use std::io::BufRead;
    let is_binary = |start: &[u8]| start.contains(&0) && encoding_rs::Encoding::for_bom(start).is_none();
    source.extension() == "obj" && source.open().is_ok_and(|mut file| file.fill_buf().is_ok_and(is_binary))
}

/// What a model's files say.
#[derive(Debug)]
pub(crate) struct ModelFile {
    pub source: Source,
    pub document: Document,
    pub parts: Vec<Part>,
    pub images: Vec<ImageFile>,
    /// Whether its one image was picked by its name, since it names none.
    pub is_guess: bool,
    /// A sentence for each thing that keeps part of it from being checked.
    pub problems: Vec<String>,
    /// Whether a mesh is among those things, so that nobody knows which texels it uses.
    pub lacks_meshes: bool,
    pub notes: Vec<String>,
    pub inputs: Vec<Source>,
}

/// What it takes to write a model again.
#[derive(Debug)]
pub(crate) enum Document {
    Gltf(Box<gltf::GltfFile>),
    /// With its material libraries.
    Obj(Vec<obj::Library>),
    /// It isn't written: its image was given apart from it, or it is an FBX file, which can't be edited.
    ImagesAlone,
}

impl ModelFile {
    fn new(source: &Source) -> Self {
        Self {
            source: source.clone(),
            document: Document::ImagesAlone,
            parts: Vec::new(),
            images: Vec::new(),
            is_guess: false,
            problems: Vec::new(),
            lacks_meshes: false,
            notes: Vec::new(),
            inputs: vec![source.clone()],
        }
    }

    /// The model, with those that share its textures, and paired as the settings say.
    pub(super) fn read(source: &Source, settings: &ModelSettings, progress: &Progress) -> Result<Self> {
        let mut file = Self::read_one(source, progress)?;
        for other in &settings.with_model {
            file.take_in(Self::read_one(&other.into(), progress)?);
        }
        limits::MODEL_TRIANGLES.check(file.parts.iter().map(|part| part.triangles.len() as u64).sum())?;
        file.keep_meshes(&settings.mesh)?;
        if file.parts.is_empty() {
            let cause = file.problems.first().map_or("it has no triangles", |problem| problem.trim_end_matches('.'));
            return Err(invalid!("{cause}"));
        }
        if let Some(texture) = &settings.texture {
            let texture = Source::from(texture);
            texture.ensure_exists()?;
            file.pair_with(texture);
        } else if file.images.is_empty()
            && file.format() != Format::Gltf
            && let Some(guess) = namesake(source)
        {
            file.pair_with(guess);
            file.is_guess = true;
        }
        file.bind_each_file_once();
        if let Some(uv_set) = settings.uv_set {
            file.bindings().for_each(|binding| binding.uv_set = uv_set as usize);
        }
        Ok(file)
    }

    fn read_one(source: &Source, progress: &Progress) -> Result<Self> {
        progress.begin("Reading the model", 1)?;
        let bytes = source.read_bytes(limits::MODEL_BYTES)?;
        let mut file = Self::new(source);
        let read = match source.extension().as_str() {
            _ if bytes.is_empty() => Err(invalid!("the model is empty: the file has no bytes")),
            "gltf" | "glb" => gltf::read(&mut file, &bytes, progress),
            "obj" => obj::read(&mut file, &bytes),
            #[cfg(feature = "fbx")]
            "fbx" => fbx::read(&mut file, &bytes, progress),
            #[cfg(not(feature = "fbx"))]
            "fbx" => Err(invalid!("this build can't read FBX; build it with the `fbx` feature, or export glTF")),
            _ => Err(invalid!("this is not a supported kind of model, which are .{}", EXTENSIONS.join(", ."))),
        };
        read.in_file(source)?;
        for part in &mut file.parts {
            file.problems.extend(part.drop_unusable_triangles());
        }
        file.parts.retain(|part| !part.triangles.is_empty());
        Ok(file)
    }

    pub(super) fn format(&self) -> Format {
        match self.source.extension().as_str() {
            "obj" => Format::Obj,
            "fbx" => Format::Fbx,
            _ => Format::Gltf,
        }
    }

    fn bindings(&mut self) -> impl Iterator<Item = &mut Binding> {
        self.parts.iter_mut().flat_map(|part| &mut part.bindings)
    }

    fn take_in(&mut self, mut other: Self) {
        let first_image = self.images.len();
        other.bindings().for_each(|binding| binding.image += first_image);
        self.parts.extend(other.parts);
        self.images.extend(other.images);
        self.problems.extend(other.problems);
        self.lacks_meshes |= other.lacks_meshes;
        self.notes.extend(other.notes);
        self.inputs.extend(other.inputs);
    }

    fn keep_meshes(&mut self, names: &[String]) -> Result<()> {
        if let Some(unknown) = names.iter().find(|name| self.parts.iter().all(|part| part.name != **name)) {
            let mut known: Vec<String> = self.parts.iter().map(|part| format!("{:?}", part.name)).collect();
            known.dedup();
            return Err(invalid!("it has no mesh called {unknown:?}, but {}", text::first_few(known)));
        }
        self.parts.retain(|part| names.is_empty() || names.contains(&part.name));
        Ok(())
    }

    /// Puts one image in the place of every material's maps.
    fn pair_with(&mut self, texture: Source) {
        let map = MapName::parse(&texture.stem()).map;
        for part in &mut self.parts {
            part.pair_with(Binding::new(0, map));
        }
        self.images = vec![ImageFile { name: texture.file_name(), content: ImageContent::File(texture) }];
        self.document = Document::ImagesAlone;
    }

    /// For each image, the first that is the same file.
    pub(super) fn first_of_same_file(&self) -> Vec<usize> {
        let mut first_at = FxHashMap::default();
        let first = |(index, image): (usize, &ImageFile)| {
            let ImageContent::File(source) = &image.content else { return index };
            let real_path = source.disk_path().and_then(|path| path.canonicalize().ok());
            *first_at.entry(real_path.unwrap_or_else(|| source.to_string().into())).or_insert(index)
        };
        self.images.iter().enumerate().map(first).collect()
    }

    fn bind_each_file_once(&mut self) {
        let first = self.first_of_same_file();
        self.bindings().for_each(|binding| binding.image = first[binding.image]);
    }

    /// The index of the image at this path, which is looked for the first time that it is named. `folder` is
    /// that of the file that names it, from the model.
    fn image_at(&mut self, folder: &str, path: &str, known: &mut FxHashMap<String, usize>) -> Result<usize> {
        limits::MODEL_IMAGES.check(known.len() as u64)?;
        Ok(*known.entry(path.to_owned()).or_insert_with(|| {
            self.images.push(ImageFile::find(&self.source, folder, path, &mut self.notes));
            self.images.len() - 1
        }))
    }
}

/// The one colour image beside a model whose name starts with the model's.
fn namesake(model: &Source) -> Option<Source> {
    let stem = model.stem().to_lowercase();
    let is_namesake = |file: &Source| {
        let own = file.stem().to_lowercase();
        let rest = own.strip_prefix(&stem);
        let is_named_after = rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        is_named_after && images::is_image(file) && MapName::parse(&own).map == Map::Colour
    };
    let mut namesakes = model.files_around().ok()?.into_iter().filter(is_namesake);
    namesakes.next().filter(|_| namesakes.next().is_none())
}
