//! A volume made ready to show: loaded, tiled, lit and uploaded.

use std::sync::Arc;

use crate::app::derived::{Made, Same};
use crate::render::Gpu;
use crate::render::volume::{LookTextures, SvtTextures};
use crate::support::{InFile, Progress, Result, Source};
use crate::volume::look::{Look, LookSettings};
use crate::volume::preview::Preview;
use crate::volume::{self, SvtSettings, Volume};

#[derive(Clone, PartialEq)]
pub struct Request {
    /// A new one, even of the same path, reads the file again.
    pub source: Same<Source>,
    pub svt: SvtSettings,
    pub look: LookSettings,
}

pub struct Scene {
    pub volume: Arc<Volume>,
    pub preview: Preview,
    pub textures: SvtTextures,
    pub look: LookTextures,
}

impl Scene {
    /// Keeps each stage of `last` whose settings haven't changed.
    pub fn make(gpu: &Gpu, request: &Request, last: Option<&Made<Request, Self>>, progress: &Progress) -> Result<Self> {
        let last = last.filter(|last| last.key.source == request.source);
        let volume = match last {
            Some(last) => Arc::clone(&last.value.volume),
            None => Arc::new(volume::load(&request.source, progress)?),
        };
        let (preview, textures) = match last.filter(|last| last.key.svt == request.svt) {
            Some(last) => (last.value.preview.clone(), last.value.textures.clone()),
            None => {
                let (previous, largest_side) =
                    (last.map(|last| &last.value.preview), gpu.device.limits().max_texture_dimension_3d);
                let preview = Preview::fitted(&volume, &request.svt, previous, largest_side, progress)
                    .in_file(&*request.source)?;
                progress.begin("Uploading", 1)?;
                let textures = SvtTextures::upload(gpu, &preview.svt)?;
                (preview, textures)
            }
        };
        let look = match last
            .filter(|last| last.key.look == request.look && Arc::ptr_eq(&last.value.preview.mips, &preview.mips))
        {
            Some(last) => last.value.look.clone(),
            None => LookTextures::upload(gpu, Look::fitted(&preview.mips, &request.look, volume.z_up)?),
        };
        Ok(Self { volume, preview, textures, look })
    }
}
