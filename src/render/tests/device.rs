//! What the device refuses, and how that is reported.

use crate::render::pass::{Binding, Pass, PassDescriptor};
use crate::render::shaders::Shader;
use crate::render::target::Start;
use crate::render::{Gpu, Target};
use glam::UVec2;

/// Fills the picture with the second of two colours.
const SECOND_COLOUR: Shader = Shader {
    file: "second_colour.wgsl",
    switches: &[],
    source: "
        #import seamscope::screen::{ScreenPoint, screen_corner}
        struct Colours { first: vec4f, second: vec4f }
        @group(0) @binding(0) var<uniform> colours: Colours;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint { return screen_corner(index); }
        @fragment fn fragment(point: ScreenPoint) -> @location(0) vec4f { return colours.second; }",
};

/// On a device of its own, since an error goes to whichever test asks first.
fn draw_second_colour<T: bytemuck::Pod>(colours: T) -> crate::support::Result<[u8; 4]> {
    let gpu = Gpu::headless().unwrap();
    let pass = Pass::new(&gpu, &PassDescriptor::new(SECOND_COLOUR, &[Binding::uniform::<T>()]));
    let target = Target::new(&gpu, UVec2::ONE).unwrap();
    target.draw(&gpu, "one colour", Start::Cleared, |recording| {
        pass.bind(&gpu, recording, &[&gpu.uniform("colours", colours)]);
        recording.draw(0..3, 0..1);
    });
    Ok(target.image(&gpu)?.get_pixel(0, 0).0)
}

#[test]
fn a_uniform_smaller_than_the_shaders_is_refused_by_name_when_its_pipeline_is_made() {
    let green = [0.0_f32, 1.0, 0.0, 1.0];
    assert_eq!(draw_second_colour([[1.0; 4], green]).unwrap(), [0, 255, 0, 255]);
    let error = draw_second_colour(green).unwrap_err().to_string();
    assert!(error.contains("create_render_pipeline") && error.contains("second_colour.wgsl"), "{error}");
}

#[test]
fn an_error_names_the_resource() {
    let gpu = Gpu::headless().unwrap();
    gpu.buffer("of no use", wgpu::BufferUsages::empty(), &[0_u32]);
    let error = gpu.check().unwrap_err().to_string();
    assert!(error.contains("of no use"), "{error}");
}

#[test]
fn a_picture_on_a_lost_device_is_an_error() {
    let gpu = Gpu::headless().unwrap();
    let target = Target::new(&gpu, UVec2::splat(8)).unwrap();
    gpu.device.destroy();
    gpu.uniform("a number", 1.0_f32);
    target.draw(&gpu, "nothing", Start::Cleared, |_| ());
    assert!(target.image(&gpu).unwrap_err().to_string().contains("was lost"));
    assert!(gpu.loss.guard(|| panic!("as wgpu does on a lost device")).is_err());
}
