//! Telling air, flesh and bone apart by their values, with Otsu's method.

use std::ops::Range;

use super::histogram::Histogram;

const BINS: usize = 256;

/// Some neighbouring bins, measured in bins.
#[derive(Clone, Copy)]
struct Class {
    share: f32,
    mean: f32,
    deviation: f32,
}

impl Class {
    fn measure(bins: &[f32], part: Range<usize>) -> Self {
        let weighted = |value: &dyn Fn(f32) -> f32| part.clone().map(|bin| bins[bin] * value(bin as f32)).sum::<f32>();
        let share = weighted(&|_| 1.0).max(f32::MIN_POSITIVE);
        let mean = weighted(&|bin| bin) / share;
        Self { share, mean, deviation: (weighted(&|bin| (bin - mean).powi(2)) / share).sqrt() }
    }
}

/// The two classes that differ most, and the first bin of the upper. `None` if there is only one bin.
fn split(bins: &[f32], part: Range<usize>) -> Option<([Class; 2], usize)> {
    let at = |cut: usize| ([part.start..cut, cut..part.end].map(|side| Class::measure(bins, side)), cut);
    let contrast = |[low, high]: &[Class; 2]| low.share * high.share * (high.mean - low.mean).powi(2);
    (part.start + 1..part.end).map(at).max_by(|a, b| contrast(&a.0).total_cmp(&contrast(&b.0)))
}

/// The value at which bone begins, or with no bone the body. `None` for values that only thin out, as smoke's do.
pub(super) fn densest_begins_at(values: &Histogram) -> Option<f32> {
    let span = [values.percentile(0.001).min(values.background), values.percentile(0.999)];
    if span[0] >= span[1] {
        return None;
    }
    let bin = among_materials(&values.bins_with_background(span)).or_else(|| above_grain(values, span))?;
    Some(span[0] + (bin + 0.5) / BINS as f32 * (span[1] - span[0]))
}

/// The bin at which the densest material begins, if air and the body each have a peak.
fn among_materials(bins: &[f32; BINS]) -> Option<f32> {
    let ([air, body], first_of_body) = split(bins, 0..BINS)?;
    if air.share < 0.25 || body.share < 0.15 || !has_second_peak(&bins[air.mean as usize..], body.share) {
        return None;
    }
    let is_bone_in_flesh = |[flesh, bone]: &[Class; 2]| {
        let gap = bone.mean - flesh.mean;
        let is_apart = gap > 0.4 * (flesh.mean - air.mean) && gap > 4.0 * flesh.deviation;
        is_apart && (0.02..0.5).contains(&(bone.share / body.share))
    };
    Some(match split(bins, first_of_body..BINS).map(|(classes, _)| classes).filter(is_bone_in_flesh) {
        // Thin bone is blurred into the flesh around it, and so is fainter than the rest.
        Some([flesh, bone]) => flesh.mean + 0.3 * (bone.mean - flesh.mean),
        None => f32::midpoint(air.mean, body.mean),
    })
}

/// The same for a scan that was clipped at the value of water. Of its flesh, only faint specks are left all over its box.
fn above_grain(values: &Histogram, span: [f32; 2]) -> Option<f32> {
    let is_all_over = values.reached > 0.75;
    let is_in_specks = values.filled < 0.5 * values.reached;
    let is_faint = values.percentile(0.5) - span[0] < 0.1 * (span[1] - span[0]);
    if !(is_all_over && is_in_specks && is_faint) {
        return None;
    }
    let (_, first_of_dense) = split(&values.bins::<BINS>(span), 0..BINS)?;
    Some(first_of_dense as f32)
}

/// Whether the bins fall, and then rise again by a good part of the body's share.
fn has_second_peak(bins: &[f32], body: f32) -> bool {
    const BINS_TOGETHER: usize = 16;
    let mut valley = f32::MAX;
    bins.chunks(BINS_TOGETHER).map(|part| part.iter().sum::<f32>()).any(|height| {
        valley = valley.min(height);
        height > 1.3 * valley + 0.06 * body
    })
}
