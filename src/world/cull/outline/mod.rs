//! The method published for Block Game (enikofox.com): opaque cubes are not rasterised but filled row
//! by row within their outlines, at their farthest depth, into a small depth buffer. A section is
//! visible if its nearest depth isn't behind the buffer at some pixel that it touches.
//!
//! Sections go front to back, each tested and then drawn. Whatever can hide a section comes before it,
//! and a hidden section's cubes, which are most of them, are never projected.

mod depth_buffer;
mod joints;
mod projection;

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{UVec2, Vec3};

pub(crate) use self::depth_buffer::DepthBuffer;
use self::joints::Joints;
use self::projection::{Outline, PixelRule, Projection};
use super::frustum::{self, Frustum, MARGIN};
use super::{Cube, CullInput, CullStage, CullTrace, Culler, DrawList, OutlineSettings, Shrink, Witness};
use crate::support::camera::Camera;
use crate::world::BlockPos;
use crate::world::store::built_section::BuiltSection;
use crate::world::store::occluders::LEVELS;

pub(crate) struct OutlineCuller(pub OutlineSettings);

impl Culler for OutlineCuller {
    fn cull(&self, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> DrawList {
        let mut pass = OutlinePass::new(input.camera, self.0);
        // The other shrinks stay as they were published.
        pass.joints = (self.0.shrink == Shrink::Exact).then(|| Joints::new(input.blocks, input.camera, self.0.buffer));
        let mut drawn = Vec::new();
        let simd = Level::new();
        let candidates = frustum::candidates(input);
        CullTrace::lap(trace, CullStage::Frustum);
        for built in candidates {
            if dispatch!(simd, _simd => pass.visit(built, trace)) {
                drawn.push(built.position);
            }
        }
        if let Some(trace) = trace {
            trace.depth = Some(pass.buffer);
        }
        DrawList { drawn, occluders: pass.occluders }
    }
}

/// The buffer with only these cubes drawn.
pub(crate) fn replay(camera: &Camera, settings: OutlineSettings, cubes: &[Cube]) -> DepthBuffer {
    let mut pass = OutlinePass::new(camera, settings);
    for cube in cubes {
        pass.fill(*cube);
    }
    pass.buffer
}

/// Where a section is tested against the buffer.
pub(crate) struct TestedArea {
    /// The depth of its nearest corner.
    pub nearest: f32,
    /// Each row with its pixels.
    pub spans: Vec<(usize, Range<usize>)>,
}

pub(crate) fn tested_area(camera: &Camera, size: UVec2, built: &BuiltSection) -> TestedArea {
    let outline = outline_of(&Projection::new(camera, size), camera, built);
    let mut spans = Vec::new();
    outline.for_each_span(|row, span| spans.push((row, span)));
    TestedArea { nearest: outline.nearest, spans }
}

#[inline(always)]
fn outline_of(projection: &Projection, camera: &Camera, built: &BuiltSection) -> Outline {
    let [min, max] = built.bounds_from(camera.eye);
    projection.outline([min - MARGIN, max + MARGIN], PixelRule::Touched)
}

struct OutlinePass<'a> {
    settings: OutlineSettings,
    camera: &'a Camera,
    frustum: Frustum,
    projection: Projection,
    rule: PixelRule,
    joints: Option<Joints<'a>>,
    buffer: DepthBuffer,
    occluders: [usize; LEVELS],
}

impl<'a> OutlinePass<'a> {
    fn new(camera: &'a Camera, settings: OutlineSettings) -> Self {
        let rule = match settings.shrink {
            Shrink::Exact => PixelRule::Whole,
            Shrink::Published => PixelRule::CentreLessOnePixel,
            Shrink::None => PixelRule::Centre,
        };
        Self {
            settings,
            camera,
            frustum: Frustum::new(camera),
            projection: Projection::new(camera, settings.buffer),
            rule,
            joints: None,
            buffer: DepthBuffer::new(settings.buffer),
            occluders: [0; LEVELS],
        }
    }

    /// Tests a section and, if it is visible, draws its occluders.
    #[inline(always)]
    fn visit(&mut self, built: &BuiltSection, trace: &mut Option<CullTrace>) -> bool {
        let outline = outline_of(&self.projection, self.camera, built);
        let is_visible = outline.crosses_near_plane()
            || outline.any_span(|row, span| self.buffer.any_beyond(row, span, outline.nearest));
        CullTrace::lap(trace, CullStage::Tests);
        if is_visible {
            if let Some(trace) = trace {
                if let Some(witness) = self.witness(&outline) {
                    trace.witnesses.insert(built.position, witness);
                }
                trace.skip();
            }
            self.draw_occluders(built, trace);
            CullTrace::lap(trace, CullStage::Occluders);
        }
        is_visible
    }

    #[cold]
    fn witness(&self, outline: &Outline) -> Option<Witness> {
        if outline.crosses_near_plane() {
            return None;
        }
        let mut found = None;
        outline.any_span(|row, span| {
            let mut pixels = span.map(|x| UVec2::new(x as u32, row as u32));
            found = pixels.find(|pixel| self.buffer.depth(*pixel) >= outline.nearest);
            found.is_some()
        });
        let pixel = found?;
        let direction = self.camera.ray(DepthBuffer::screen_point(self.buffer.size(), pixel));
        Some(Witness { face: None, pixel, direction })
    }

    #[inline(always)]
    fn draw_occluders(&mut self, built: &BuiltSection, trace: &mut Option<CullTrace>) {
        let eye = self.camera.eye;
        let settings = self.settings;
        let corner = built.position.corner_from(eye);
        let sections_away = built.position.0.chebyshev_distance(BlockPos::containing(eye).section().0);
        let radii = [settings.radius_1.div_ceil(16), settings.radius_2, settings.radius_4, u32::MAX, u32::MAX];
        for level in (0..LEVELS).filter(|level| sections_away <= radii[*level]) {
            for lowest in built.occluders.level(level) {
                let mut cube = Cube { min: corner + lowest.as_vec3(), size: Vec3::splat((1 << level) as f32) };
                let is_in_range = level > 0 || (cube.min + 0.5).length_squared() <= settings.radius_1.pow(2) as f32;
                if is_in_range && self.frustum.touches(cube.corners()) {
                    if let Some(joints) = self.joints.as_ref().filter(|_| level == 0) {
                        cube.size = joints.size_of(built.position.corner().0 + lowest.as_ivec3(), cube.min);
                    }
                    self.fill(cube);
                    self.occluders[level] += 1;
                    if let Some(trace) = trace {
                        trace.cubes.push(cube);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn fill(&mut self, cube: Cube) {
        let outline = self.projection.outline(cube.corners(), self.rule);
        outline.for_each_span(|row, span| self.buffer.fill(row, span, outline.farthest));
    }
}
