//! Benchmarks of the atlas subject.

use std::sync::Arc;

use criterion::Criterion;
use glam::UVec2;
use image::RgbaImage;

use seamscope::atlas::{self, CheckSettings, Frame, Map, PackSettings, ReadSettings, Sheet, TexelRect};
use seamscope::project::source_at;
use seamscope::support::Progress;

/// The sample that bleeds, repeated this many times each way. No two copies are quite alike.
fn tiled(times: u32) -> Sheet {
    let sample = source_at("sample:decals.json".as_ref());
    let mut sheet = atlas::open(&sample, &ReadSettings::default(), &Progress::default()).unwrap();
    let size = sheet.pages[0].size();
    let frames = std::mem::take(&mut sheet.frames);
    let texture = sheet.pages[0].maps.get_mut(&Map::Colour).unwrap();
    texture.image = Arc::new(RgbaImage::from_fn(size.x * times, size.y * times, |x, y| {
        let [red, green, blue, alpha] = texture.image.get_pixel(x % size.x, y % size.y).0;
        [red ^ (x / size.x) as u8, green ^ (y / size.y) as u8, blue, alpha].into()
    }));
    for copy in TexelRect::sized(UVec2::ZERO, UVec2::splat(times)).texels() {
        let moved = |frame: &Frame| TexelRect::sized(frame.rect.min + copy * size, frame.rect.size());
        sheet.frames.extend(frames.iter().map(|frame| Frame::new(format!("{copy}{}", frame.name), 0, moved(frame))));
    }
    sheet
}

pub fn benchmarks(criterion: &mut Criterion) {
    let progress = &Progress::default();
    for (size, sheet) in [("small", tiled(1)), ("large", tiled(9))] {
        let settings = CheckSettings::default();
        criterion.bench_function(&format!("atlas check/{size}"), |bencher| {
            bencher.iter(|| atlas::check(&sheet, &settings, progress).unwrap())
        });
        let settings = PackSettings::default();
        criterion.bench_function(&format!("atlas pack/{size}"), |bencher| {
            bencher.iter(|| atlas::pack(&sheet, &settings, progress).unwrap())
        });
    }
}
