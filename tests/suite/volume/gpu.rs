//! The GPU's samples and pictures, against the CPU model.

use std::path::Path;

use glam::{DVec3, UVec2, Vec4};
use image::RgbaImage;
use seamscope::render::pass::{Binding, Pass, PassDescriptor};
use seamscope::render::shaders::Shader;
use seamscope::render::target::Start;
use seamscope::render::volume::{
    LookTextures, RaymarchSettings, RaymarchView, Shot, SlicePlane, SvtShape, SvtTextures, TruthPrecision,
    TruthTextures, VolumeRenderer,
};
use seamscope::render::{Target, colour_map};
use seamscope::support::Progress;
use seamscope::volume::SvtSettings;
use seamscope::volume::shading::inspect::{SamplePoint, SampleTrace};
use seamscope::volume::shading::look::{Look, LookSettings};
use seamscope::volume::svt::settings::{BorderFill, MipSource, Precision, TableAddressing};
use seamscope::volume::svt::{Residency, SvtSampler, SvtViewpoint, TexelFormat};

use super::{SMOKE, build, load};
use crate::common::{corpus, fixture, gpu, run, run_with};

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
    let gpu = gpu();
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
        ("vec3_half.vdb", 8, 2, TexelFormat::F32, 100.0),
        ("half_blosc.vdb", 8, 1, TexelFormat::F16, 0.06),
    ] {
        let svt =
            build(&load(fixture("volume").join(file)), &SvtSettings { tile, border, format, ..Default::default() }).svt;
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
        let (texels, sampler) = (
            bytemuck::pod_collect_to_vec::<u8, Vec4>(&target.bytes(gpu).unwrap()),
            SvtSampler { table, ..SvtSampler::exact(&svt) },
        );
        let mut with_data = 0;
        for ((probe, texel), (lane, channel)) in
            probes.iter().zip(texels).zip(svt.channels().enumerate().collect::<Vec<_>>().into_iter().cycle())
        {
            let lookup = sampler.look_up(svt.layout.to_index_space(probe.truncate().as_dvec3(), 0), probe.w as u32);
            let taps = seamscope::volume::svt::trilinear_taps(lookup.atlas_position)
                .map(|(texel, _)| svt.texel(lane, 0, texel));
            let spread = taps.iter().copied().fold(f32::MIN, f32::max) - taps.iter().copied().fold(f32::MAX, f32::min);
            // A real sampler's weights have 8 bits along each axis, and it may filter unorm8 in 8 bits too.
            let allowed =
                3.0 / 256.0 * spread + channel.span() * if format == TexelFormat::Unorm8 { 2.0 / 255.0 } else { 1e-3 };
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
    let gpu = gpu();
    let volume = load(fixture("volume/half_blosc.vdb"));
    let progress = Progress::default();
    let faults: [fn(&mut SvtSettings); 8] = [
        |_| (),
        |settings| settings.sampling.addressing = TableAddressing::Mirror,
        |settings| settings.border = 0,
        |settings| settings.border_fill = BorderFill::Zero,
        |settings| settings.mips = MipSource::Atlas,
        |settings| settings.sampling.half_texel = true,
        |settings| (settings.sampling.coordinates, settings.sampling.coordinate_error) = (Precision::F16, 0.9),
        |settings| (settings.sampling.clamp_coordinates, settings.sampling.coordinate_error) = (true, -1.5),
    ];
    let mut renderer = VolumeRenderer::new(gpu);
    let target = Target::new(gpu, UVec2::splat(200)).unwrap();
    for (index, fault) in faults.into_iter().enumerate() {
        let mut settings = SvtSettings { tile: 8, ..Default::default() };
        fault(&mut settings);
        let preview = build(&volume, &settings);
        let svt = &*preview.svt;
        let layout = preview.svt.layout;
        let mip = u32::from(settings.mips == MipSource::Atlas);
        let look =
            LookTextures::upload(gpu, Look::fitted(&preview.mips, &LookSettings::default(), false, None).unwrap());
        let textures = SvtTextures::upload(gpu, svt).unwrap();
        let truth = TruthTextures::upload(gpu, svt, &preview.mips, TruthPrecision::AsStored, &progress).unwrap();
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

        let sampler = SvtSampler { settings: settings.sampling, ..SvtSampler::exact(svt) };
        let mut lit = 0;
        for (x, y, pixel) in target.image(gpu).unwrap().enumerate_pixels() {
            let position = centre + DVec3::new(f64::from(x) - 99.5, 99.5 - f64::from(y), 0.0) * 0.12;
            // The pixels beside a face show the face itself.
            if ((position / 8.0).round() * 8.0 - position).abs().min_element() < 0.125 {
                continue;
            }
            let trace = SampleTrace::of(
                &sampler,
                &preview.mips,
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

fn render(file: impl AsRef<Path>, flags: &[&str]) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let file = file.as_ref();
    let path = folder.path().join("picture.png");
    run_with(&[&"volume", &"render", &file, &"-o", &path, &"--size", &"160x160"], flags).exits(0);
    image::open(path).unwrap().into_rgba8()
}

/// How many pixels differ by more than rounding does.
fn differing(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 3)).count()
}

/// The heatmap is the only thing in an error view that isn't grey or bluish.
pub fn hot_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] > pixel[1].saturating_add(12)).count()
}

#[test]
fn the_heatmap_lights_up_without_a_border_and_is_dark_with_one() {
    for mip in ["0", "2"] {
        assert_eq!(hot_pixels(&render(SMOKE, &["--view", "bleed", "--mip", mip, "--range", "0.01"])), 0);
        assert!(hot_pixels(&render(SMOKE, &["--view", "bleed", "--mip", mip, "--border", "0"])) > 500);
    }
    assert!(
        hot_pixels(&render(SMOKE, &["--view", "bleed", "--no-fringe", "--tile", "8", "--mip", "1", "--range", "0.02"]))
            > 20
    );
    assert_eq!(hot_pixels(&render(SMOKE, &["--view", "bleed", "--resident", "1", "--range", "0.01"])), 0);
    assert_eq!(hot_pixels(&render(SMOKE, &["--view", "quantisation", "--format", "f32"])), 0);
    assert!(hot_pixels(&render(SMOKE, &["--view", "quantisation", "--format", "unorm8"])) > 500);
}

#[test]
fn skipping_software_filtering_and_the_wipe_leave_a_healthy_picture_as_it_is() {
    let plain = render(SMOKE, &[]);
    for flags in [&["--no-skip"][..], &["--software-filter"], &["--view", "wipe"]] {
        assert!(differing(&plain, &render(SMOKE, flags)) < 10, "{flags:?}");
    }
    for flags in [
        &["--mip", "3"][..],
        &["--clip", "z"],
        &["--tile-boxes"],
        &["--view", "tiles"],
        &["--view", "steps"],
        &["--border-fill", "zero", "--mip", "2"],
    ] {
        assert!(differing(&plain, &render(SMOKE, flags)) > 500, "{flags:?}");
    }
}

/// Its atlas is larger than one piece of an upload.
#[test]
fn a_large_atlas_draws_as_a_small_one_does() {
    let large = render(SMOKE, &["--format", "f32", "--attribute-a", "density,density,density"]);
    assert!(differing(&render(SMOKE, &[]), &large) < 10);
}

#[test]
fn a_picture_is_never_written_over_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let flipbook = folder.path().join("smoke_2x2.png");
    image::GrayImage::from_fn(16, 16, |x, y| image::Luma([(x * y) as u8])).save(&flipbook).unwrap();
    let before = std::fs::read(&flipbook).unwrap();
    run(&[&"volume", &"render", &flipbook, &"-o", &flipbook, &"--size", &"8x8"]).refuses(&["is an input"]);
    assert_eq!(std::fs::read(&flipbook).unwrap(), before);
}

#[test]
#[ignore = "needs the corpus"]
fn every_drawable_volume_of_the_corpus_fills_a_good_part_of_its_picture() {
    let backdrop = render(fixture("volume/empty.vdb"), &[]);
    let files = ["volume/cases", "volume/real"]
        .into_iter()
        .flat_map(|folder| corpus(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let has_nothing = |path: &Path| {
        ["expected.json", "empty.vdb", "gaffer_points.vdb", "embergen_fire_a_0.vdb"]
            .iter()
            .any(|name| path.ends_with(name))
    };
    for path in files.filter(|path| !has_nothing(path)) {
        let covered = differing(&backdrop, &render(&path, &[]));
        assert!(covered > 160 * 160 / 40, "{path:?} covers {covered} pixels");
    }
}

#[test]
fn the_docs_give_the_function_that_the_raymarch_imports() {
    let (_, shader) = include_str!("../../../shaders/svt.wgsl").split_once("seamscope::svt\n").unwrap();
    assert!(include_str!("../../../docs/svt.md").contains(shader.trim()));
}
