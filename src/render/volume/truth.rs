//! What the error views and the wipe compare with, on the GPU.

use std::sync::Arc;

use glam::{DAffine3, UVec3};

use super::{SvtTextures, TruthKind};
use crate::render::Gpu;
use crate::support::{Progress, Result};
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Channel, PageEntry, Slot, Svt, TexelFormat, TrueMips};
use crate::volume::{BuiltSvt, ReferenceVolume, SvtSettings};

/// True mips, tiled without borders.
pub(crate) struct TruthTextures {
    pub(super) textures: SvtTextures,
    pub(super) channels: Vec<Channel>,
    /// `None` if they are on the SVT's own pages.
    pub(super) lattice: Option<OtherLattice>,
}

/// Where a reference with voxels of its own lies.
pub(super) struct OtherLattice {
    /// From the SVT's voxels to the reference's, each counted from its origin.
    pub from_svt: DAffine3,
    /// Around the reference's data, in the SVT's voxels.
    pub data: Bounds,
}

impl OtherLattice {
    /// How many of its voxels lie along one of the SVT's.
    pub(super) fn fineness(&self) -> f64 {
        self.from_svt.matrix3.determinant().abs().cbrt()
    }
}

impl TruthKind {
    /// The mips that a view of this kind compares with.
    pub(crate) fn mips<'a>(self, built: &'a BuiltSvt, reference: Option<&'a ReferenceVolume>) -> &'a Arc<TrueMips> {
        match reference {
            Some(reference) if self == Self::Reference => &reference.mips,
            _ => built.truth(reference),
        }
    }
}

impl TruthTextures {
    /// Fails if the mips don't fit an atlas, or on cancelling.
    pub(crate) fn upload(
        gpu: &Gpu,
        built: &BuiltSvt,
        reference: Option<&ReferenceVolume>,
        kind: TruthKind,
        progress: &Progress,
    ) -> Result<Self> {
        let svt = &built.svt;
        let mips = kind.mips(built, reference);
        let mips = if kind == TruthKind::AsStored { svt.seam_truth(mips) } else { mips };
        let mut backgrounds = mips.levels_at(0).map(|level| level.background);
        let mut coding = |channel: &Channel| match kind {
            TruthKind::AsStored if channel.format == TexelFormat::Bc4 => {
                Channel { format: TexelFormat::Unorm8, ..channel.clone() }
            }
            TruthKind::AsStored => channel.clone(),
            TruthKind::Exact | TruthKind::Reference => {
                let background = backgrounds.next().unwrap_or(channel.background);
                Channel { format: TexelFormat::F32, scale: 1.0, bias: 0.0, background, ..channel.clone() }
            }
        };
        let codings =
            svt.attributes.iter().map(|attribute| attribute.channels.iter().map(&mut coding).collect()).collect();
        let borderless = SvtSettings { border: Some(0), ..SvtSettings::default() };
        let mut truth = Svt::with_codings(mips, codings, &borderless, progress)?;
        // A page whose samples reach data is never empty here, so that rays don't skip what a missing fringe tile cuts off.
        for page in (0..truth.layout.mips).flat_map(|mip| mips.pages_near_data(mip, 1)) {
            if truth.table.entry(page) == PageEntry::EMPTY {
                truth.table.set(page, PageEntry::occupied(Slot(UVec3::ZERO), page.mip));
            }
        }
        truth.require_within_side(gpu.device.limits().max_texture_dimension_3d)?;

        let placement =
            reference.filter(|_| kind == TruthKind::Reference).and_then(|reference| reference.placement.as_ref());
        let lattice = placement.map(|placement| OtherLattice {
            from_svt: placement.from_volume,
            data: mips.data().grown(1).transformed(placement.from_volume.inverse()),
        });
        let channels = truth.channels().cloned().collect();
        Ok(Self { textures: SvtTextures::upload_unfiltered(gpu, &truth), channels, lattice })
    }
}
