//! Which values are drawn, and choosing them from the data.

use super::histogram::Histogram;
use super::materials;

/// The values between which a volume goes from clear to solid, or a fire from dark to white. `to` may be the lower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ValueWindow {
    pub from: f32,
    pub to: f32,
    /// Whether values on the other side of `from` count as well, as those of a pressure do.
    pub is_two_sided: bool,
}

impl ValueWindow {
    /// Where the two are too near to tell apart, `to` is moved well above `from`.
    pub(crate) fn new(from: f32, to: f32) -> Self {
        let to = if (to - from).is_normal() { to } else { from + from.abs().max(1.0) };
        Self { from, to, is_two_sided: false }
    }

    pub(crate) fn ends(self) -> [f32; 2] {
        [self.from, self.to]
    }

    pub(crate) fn width(self) -> f32 {
        self.to - self.from
    }

    /// From 0 to 1.
    pub(crate) fn density(self, value: f32) -> f32 {
        let share = (value - self.from) / self.width();
        (if self.is_two_sided { share.abs() } else { share }).clamp(0.0, 1.0)
    }

    /// From the background, or from the middle value of a field that fills its box, to the farthest value.
    pub(super) fn for_smoke(values: &Histogram) -> Self {
        let [least, middle, greatest] = [0.001, 0.5, 0.999].map(|share| values.percentile(share));
        let is_varied = greatest - least > 0.02 * (values.range[1] - values.range[0]);
        if fills_its_box(values) && is_varied {
            // A plume that is colder than the air around it is still the plume.
            return Self::new(middle, if middle - least > 2.0 * (greatest - middle) { least } else { greatest });
        }
        let from = values.background;
        let farther = |[low, high]: [f32; 2]| if from - low > high - from { low } else { high };
        let peak = farther(values.range);
        let usual_peak = farther([least.min(from), greatest.max(from)]);
        // A few wild voxels mustn't make all the others faint.
        let is_peak_wild = usual_peak != from && (peak - from).abs() > 8.0 * (usual_peak - from).abs();
        Self::new(from, if is_peak_wild { usual_peak } else { peak })
    }

    /// From the air around the fire to its hottest voxel. A temperature in kelvin starts far above its background.
    pub(super) fn for_fire(values: &Histogram) -> Self {
        let Self { from, to, .. } = Self::for_smoke(values);
        Self::new(if to > from { values.percentile(0.01).clamp(from, f32::midpoint(from, to)) } else { from }, to)
    }

    /// A level set is solid below 0.
    pub(super) fn for_distances(values: &Histogram) -> Self {
        let [low, high] = values.range;
        Self::new(0.0, if low < 0.0 { low } else { -high.max(1.0) })
    }

    /// From where the densest material begins. `None` unless the values fall into materials, as those of a scan do.
    pub(super) fn for_scan(values: &Histogram) -> Option<Self> {
        Some(Self::new(materials::densest_begins_at(values)?, values.percentile(0.999)))
    }
}

/// Whether there is no empty space in the data's box, so that from its background on it would be drawn as that box.
pub(super) fn fills_its_box(values: &Histogram) -> bool {
    values.filled > 0.9
}
