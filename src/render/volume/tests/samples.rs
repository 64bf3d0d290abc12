//! The GPU's samples and pictures, against the CPU model.

use glam::{DVec3, UVec2, Vec4};

use crate::render::Gpu;
use crate::render::pass::{Binding, Pass, PassDescriptor};
use crate::render::shaders::Shader;
use crate::render::target::Start;
use crate::render::volume::{
    LookTextures, RaymarchSettings, RaymarchView, Shot, SlicePlane, SvtShape, SvtTextures, TruthKind, TruthTextures,
    VolumeRenderer,
};
use crate::render::{Target, colour_map};
use crate::support::Progress;
use crate::test_inputs::fixture;
use crate::volume::shading::content::LookSettings;
use crate::volume::shading::inspect::{SamplePoint, SampleTrace};
use crate::volume::svt::{Residency, SvtSampler, SvtViewpoint, trilinear_taps};
use crate::volume::tests::{build, load};
use crate::volume::{self, BorderFill, MipSource, Precision, SvtSettings, TableAddressing, TexelFormat};

/// Samples through the very function that the docs give to users.
const PROBE: Shader = Shader {
    file: "probe.wgsl",
    switches: &[],
    source: "
        #import seamscope::screen::{ScreenPoint, screen_corner}
        #import seamscope::svt::{SvtShape, svt_sample}
        @group(0) @binding(0) var<uniform> shape: SvtShape;
        @group(0) @binding(1) var page_table: texture_3d<u32>;
        @group(0) @binding(2) var atlas: texture_3d<f32>;
        @group(0) @binding(3) var trilinear: sampler;
        @group(0) @binding(4) var<storage> probes: array<vec4f>;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint { return screen_corner(index); }
        @fragment fn fragment(point: ScreenPoint) -> @location(0) vec4f {
            let probe = probes[u32(point.pixel.x)];
            return svt_sample(page_table, atlas, trilinear, shape, probe.xyz, u32(probe.w));
        }",
};

#[test]
fn the_sampler_gives_what_the_cpu_model_does() {
    let gpu = &Gpu::headless().unwrap();
    let count = 2000;
    let bindings = [
        Binding::uniform::<SvtShape>(),
        Binding::PageTable,
        Binding::Texture3d,
        Binding::Sampler,
        Binding::Storage(wgpu::ShaderStages::FRAGMENT),
    ];
    let pass = Pass::new(
        gpu,
        &PassDescriptor { format: wgpu::TextureFormat::Rgba32Float, ..PassDescriptor::new(PROBE, &bindings) },
    );
    let target = Target::with_format(gpu, UVec2::new(count, 1), wgpu::TextureFormat::Rgba32Float).unwrap();
    for (file, tile, border, format, megabytes) in [
        ("half_blosc.vdb", 16, 1, TexelFormat::F16, 100.0),
        ("half_blosc.vdb", 8, 0, TexelFormat::Unorm8, 100.0),
        ("half_blosc.vdb", 12, 2, TexelFormat::Bc4, 100.0),
        ("vec3_half.vdb", 8, 2, TexelFormat::F32, 100.0),
        ("half_blosc.vdb", 8, 1, TexelFormat::F16, 0.06),
    ] {
        let svt = build(
            &load(fixture("volume").join(file)),
            &SvtSettings { tile, border: Some(border), format: Some(format), ..Default::default() },
        )
        .svt;
        let table = &Residency::within_budget(&svt, megabytes, &SvtViewpoint::all_round(DVec3::ZERO)).table;
        let textures = SvtTextures::upload(gpu, &svt).unwrap().with_table(gpu, table);
        let position = |index: u32| {
            (DVec3::new(0.618, 0.414, 0.732) * f64::from(index) + 0.1234).fract() * 36.0 + 0.2
                - svt.layout.origin.as_dvec3()
        };
        let probes: Vec<Vec4> = (0..count).map(|index| position(index).as_vec3().extend((index % 5) as f32)).collect();
        target.draw(gpu, "probes", Start::Cleared, |recording| {
            let shape = gpu.uniform("shape", textures.shape);
            let probes = gpu.buffer("probes", wgpu::BufferUsages::STORAGE, &probes);
            pass.bind(
                gpu,
                recording,
                &[&shape, &textures.page_table, &textures.atlases[0], &gpu.trilinear_sampler(), &probes],
            );
            recording.draw(0..3, 0..1);
        });
        let texels = bytemuck::pod_collect_to_vec::<u8, Vec4>(&target.bytes(gpu).unwrap());
        let sampler = SvtSampler { table, ..SvtSampler::exact(&svt) };
        let mut with_data = 0;
        for (index, (probe, texel)) in probes.iter().zip(texels).enumerate() {
            let lane = index % svt.channels().count();
            let channel = svt.channel(lane);
            let lookup = sampler.look_up(svt.layout.to_index_space(probe.truncate().as_dvec3(), 0), probe.w as u32);
            let taps = trilinear_taps(lookup.atlas_position).map(|(texel, _)| svt.texel(lane, 0, texel));
            let spread = taps.iter().copied().fold(f32::MIN, f32::max) - taps.iter().copied().fold(f32::MAX, f32::min);
            // A real sampler's weights have 8 bits along each axis, and it may filter unorm8 in 8 bits too.
            let allowed = 3.0 / 256.0 * spread + channel.span() * if format.bytes() == 1 { 2.0 / 255.0 } else { 1e-3 };
            let cpu = sampler.value(&lookup, lane);
            let on_gpu = texel[lane] * channel.scale + channel.bias;
            assert!(
                (cpu - on_gpu).abs() <= allowed,
                "{file} {format:?} at {probe}: {cpu} on the CPU, {on_gpu} on the GPU"
            );
            with_data += usize::from(cpu.abs() > 0.05);
        }
        assert!(with_data > 60, "{with_data}");
    }
}

#[test]
fn the_error_that_the_shader_shows_is_the_one_that_is_measured_for_every_fault() {
    let gpu = &Gpu::headless().unwrap();
    let volume = load(fixture("volume/half_blosc.vdb"));
    let progress = Progress::default();
    let faults: [fn(&mut SvtSettings); 8] = [
        |_| (),
        |settings| settings.sampling.addressing = TableAddressing::Mirror,
        |settings| settings.border = Some(0),
        |settings| settings.border_fill = BorderFill::Zero,
        |settings| settings.mips = MipSource::Atlas,
        |settings| settings.sampling.half_texel = true,
        |settings| {
            settings.sampling.coordinates = Precision::F16;
            settings.sampling.coordinate_error = 0.9;
        },
        |settings| {
            settings.sampling.clamp_coordinates = true;
            settings.sampling.coordinate_error = -1.5;
        },
    ];
    let mut renderer = VolumeRenderer::new(gpu);
    let target = Target::new(gpu, UVec2::splat(200)).unwrap();
    for (index, fault) in faults.into_iter().enumerate() {
        let mut settings = SvtSettings { tile: 8, ..Default::default() };
        fault(&mut settings);
        let built = build(&volume, &settings);
        let svt = &*built.svt;
        let layout = built.svt.layout;
        let mip = u32::from(settings.mips == MipSource::Atlas);
        let look = LookTextures::upload(gpu, volume::fit_look(&built, &LookSettings::default(), None).unwrap());
        let textures = SvtTextures::upload(gpu, svt).unwrap();
        let truth = TruthTextures::upload(gpu, &built, None, TruthKind::AsStored, &progress).unwrap();
        let view = RaymarchSettings { view: RaymarchView::Bleed, range: Some(0.25), ..Default::default() };
        let shot = Shot {
            svt,
            textures: &textures,
            look: &look,
            truth: Some(&truth),
            sampling: settings.sampling,
            settings: view,
        };
        let centre = DVec3::new(21.03, 19.07, 18.3) - layout.origin.as_dvec3();
        let plane = SlicePlane {
            centre,
            right: DVec3::X * 12.0,
            up: DVec3::Y * 12.0,
            bounds: [DVec3::ZERO, DVec3::splat(99.0)],
            mip,
        };
        renderer.slice(&shot, &plane, &target);

        let sampler = built.sampler();
        let mut lit = 0;
        for (x, y, pixel) in target.image(gpu).unwrap().enumerate_pixels() {
            let position = centre + DVec3::new(f64::from(x) - 99.5, 99.5 - f64::from(y), 0.0) * 0.12;
            // The pixels beside a face show the face itself.
            if ((position / 8.0).round() * 8.0 - position).abs().min_element() < 0.125 {
                continue;
            }
            let trace = SampleTrace::new(
                &sampler,
                &built.mips,
                0,
                SamplePoint { position: layout.to_index_space(position, 0), mip },
            );
            let share = ((trace.value - trace.reference).abs() / svt.channel(0).span() / 0.25).sqrt();
            if share > 0.16 {
                let is_near = |share: f32| {
                    colour_map::HEAT.at(share).iter().zip(pixel.0).all(|(wanted, shown)| wanted.abs_diff(shown) <= 4)
                };
                assert!(
                    [-0.01, 0.0, 0.01].iter().any(|slip| is_near(share + slip)),
                    "fault {index} at {position}: {pixel:?} for {share}"
                );
                lit += 1;
            } else if share < 0.01 {
                assert!(
                    pixel[0] == pixel[1] && pixel[1] == pixel[2],
                    "fault {index} at {position}: {pixel:?} should be grey"
                );
            }
        }
        assert_eq!(lit > 100, index >= 2, "fault {index} lit {lit} pixels");
    }
}
