//! A large texture goes to the GPU in pieces, and arrives whole.

use crate::render::pass::{Binding, Pass, PassDescriptor};
use crate::render::shaders::Shader;
use crate::render::target::Start;
use crate::render::{Gpu, Target};
use glam::{UVec2, uvec3};

const DIAGONAL: Shader = Shader {
    file: "diagonal.wgsl",
    switches: &[],
    source: "
        #import seamscope::screen::{ScreenPoint, screen_corner}
        @group(0) @binding(0) var page: texture_2d<f32>;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint { return screen_corner(index); }
        @fragment fn fragment(point: ScreenPoint) -> @location(0) vec4f {
            return textureLoad(page, vec2u(u32(point.pixel.x)), 0);
        }",
};

#[test]
fn every_row_of_a_page_of_several_pieces_is_in_its_place() {
    const SIDE: u32 = 2047;
    let gpu = &Gpu::headless().unwrap();
    let texels = (0..SIDE * SIDE).collect::<Vec<u32>>();
    let page = gpu.texture(
        "page",
        wgpu::TextureDimension::D2,
        Target::FORMAT,
        uvec3(SIDE, SIDE, 1),
        &[bytemuck::cast_slice(&texels)],
    );
    let pass = Pass::new(gpu, &PassDescriptor::new(DIAGONAL, &[Binding::Texture2d]));
    let target = Target::new(gpu, UVec2::new(SIDE, 1)).unwrap();
    target.draw(gpu, "diagonal", Start::Cleared, |recording| {
        pass.bind(gpu, recording, &[&page]);
        recording.draw(0..3, 0..1);
    });
    let diagonal: Vec<u32> = texels.into_iter().step_by(SIDE as usize + 1).collect();
    assert_eq!(bytemuck::pod_collect_to_vec::<u8, u32>(&target.bytes(gpu).unwrap()), diagonal);
}
