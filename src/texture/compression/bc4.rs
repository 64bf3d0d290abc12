//! BC4 for volumes, which need two things that a general encoder doesn't promise: a block's least and greatest
//! values stay exact, so that empty space stays empty, and encoding a decoded block changes nothing.

/// Texels along a block's side.
pub(crate) const SIDE: usize = 4;
/// A block's values, row by row.
pub(crate) type Texels = [u8; SIDE * SIDE];

/// Even steps from one end to the other. With five of them, 0 and 255 can be had as well.
#[derive(Clone, Copy)]
struct Ramp {
    low: u8,
    high: u8,
    steps: u8,
}

impl Ramp {
    fn fitted(texels: &Texels) -> Self {
        let over = |values: &mut dyn Iterator<Item = u8>, steps: u8| {
            let (low, high) = values.fold((u8::MAX, 0), |(low, high), value| (value.min(low), value.max(high)));
            Self { low: low.min(high), high, steps }
        };
        let whole = over(&mut texels.iter().copied(), 7);
        if whole.low == whole.high {
            // Equal ends mean five steps.
            return Self { steps: 5, ..whole };
        }
        if !is_extreme(whole.low) && !is_extreme(whole.high) {
            return whole;
        }
        let inner = over(&mut texels.iter().copied().filter(|value| !is_extreme(*value)), 5);
        if inner.error(texels) < whole.error(texels) { inner } else { whole }
    }

    fn has_code_for(self, value: u8) -> bool {
        self.steps == 5 && is_extreme(value)
    }

    /// How many steps from the low end a value is nearest to.
    #[inline]
    fn step_of(self, value: u8) -> u8 {
        let per_unit = f32::from(self.steps) / f32::from((self.high - self.low).max(1));
        (f32::from(value.saturating_sub(self.low)) * per_unit + 0.5) as u8
    }

    #[inline]
    fn nearest(self, value: u8) -> u8 {
        let step = f32::from(self.high - self.low) / f32::from(self.steps);
        let on_ramp = (f32::from(self.low) + f32::from(self.step_of(value)) * step + 0.5) as u8;
        if self.has_code_for(value) { value } else { on_ramp }
    }

    fn error(self, texels: &Texels) -> u32 {
        texels.iter().map(|value| u32::from(value.abs_diff(self.nearest(*value))).pow(2)).sum()
    }

    /// Codes 0 and 1 are the two ends, and the rest go from the first end to the second.
    fn code_of(self, value: u8) -> u8 {
        if self.has_code_for(value) {
            return if value == 0 { 6 } else { 7 };
        }
        let from_first = if self.steps == 7 { 7 - self.step_of(value) } else { self.step_of(value) };
        match from_first {
            0 => 0,
            last if last == self.steps => 1,
            between => between + 1,
        }
    }
}

fn is_extreme(value: u8) -> bool {
    value == 0 || value == u8::MAX
}

/// The values that a GPU reads from the block of these, to the nearest byte.
pub(crate) fn round_trip(texels: &Texels) -> Texels {
    if texels.iter().all(|value| *value == texels[0]) {
        return *texels;
    }
    let ramp = Ramp::fitted(texels);
    texels.map(|value| ramp.nearest(value))
}

pub(crate) fn encode(texels: &Texels) -> [u8; 8] {
    let ramp = Ramp::fitted(texels);
    // The order of the ends tells the number of steps.
    let ends = if ramp.steps == 7 { [ramp.high, ramp.low] } else { [ramp.low, ramp.high] };
    let codes = texels.iter().rev().fold(0, |codes, value| codes << 3 | u64::from(ramp.code_of(*value)));
    (codes << 16 | u64::from(u16::from_le_bytes(ends))).to_le_bytes()
}
