//! Which variant of a shader draws a shot. Each is compiled when it is first needed.

use rustc_hash::FxHashMap;

use super::uniforms::VolumeUniforms;
use super::{RaymarchView, Shot};
use crate::render::Gpu;
use crate::render::pass::{Binding, Pass, PassDescriptor};
use crate::render::shaders::{Shader, files};

/// Those of `volume_sample.wgsl`.
const BINDINGS: [Binding; 10] = {
    use Binding::{PageTable, Sampler, Texture2d, Texture3d, Unfiltered3d};
    [
        Binding::uniform::<VolumeUniforms>(),
        PageTable,
        Texture3d,
        Texture3d,
        Texture3d,
        PageTable,
        Unfiltered3d,
        Unfiltered3d,
        Texture2d,
        Sampler,
    ]
};

pub(crate) struct Variant {
    shader: Shader,
    switches: Vec<&'static str>,
}

impl Variant {
    pub(crate) fn for_raymarch(shot: &Shot<'_>) -> Self {
        let view = shot.view();
        let look = &shot.look.look;
        let switches = [
            ("FAULTS", shot.has_faults()),
            ("SOFTWARE", shot.settings.software_filter || view.is_error()),
            ("BY_HAND", !shot.svt.filter.is_hardware()),
            ("SURFACE", look.is_surface()),
            ("VECTOR", look.content.quantity.is_vector()),
            ("OTHER_LATTICE", shot.other_lattice().is_some()),
            ("GLOW", look.content.fire.is_some() && !view.is_error()),
            ("ERROR", view.is_error()),
            ("TINT", view.tint().is_some()),
            ("WIPE", view == RaymarchView::Wipe),
            ("BOXES", shot.settings.tile_boxes),
        ];
        Self::new(files::VOLUME_RAYMARCH, &switches)
    }

    pub(crate) fn for_slice(shot: &Shot<'_>) -> Self {
        let is_error = shot.view().is_error();
        let switches = [
            ("FAULTS", shot.has_faults()),
            ("SOFTWARE", is_error),
            ("BY_HAND", !shot.svt.filter.is_hardware()),
            ("VECTOR", shot.look.look.content.quantity.is_vector()),
            ("OTHER_LATTICE", shot.other_lattice().is_some()),
            ("ERROR", is_error),
        ];
        Self::new(files::VOLUME_SLICE, &switches)
    }

    fn new(shader: Shader, switches: &[(&'static str, bool)]) -> Self {
        let switched_on = switches.iter().filter(|(_, is_on)| *is_on);
        Self { shader, switches: switched_on.map(|(name, _)| *name).collect() }
    }
}

/// By file and switches.
#[derive(Default)]
pub(crate) struct Passes(FxHashMap<(&'static str, Vec<&'static str>), Pass>);

impl Passes {
    pub(crate) fn get_or_compile(&mut self, gpu: &Gpu, Variant { shader, switches }: &Variant) -> &Pass {
        let compile = || Pass::new(gpu, &PassDescriptor { switches, ..PassDescriptor::new(*shader, &BINDINGS) });
        self.0.entry((shader.file, switches.clone())).or_insert_with(compile)
    }
}
