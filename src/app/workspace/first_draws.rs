//! Lets one panel a frame be drawn for the first time. That rasterises its glyphs, which for all the panels
//! at once takes longer than a frame may.

pub(crate) struct FirstDraws<Panel> {
    drawn: Vec<Panel>,
    /// How many have asked in this frame.
    asked: usize,
}

impl<Panel: Copy + PartialEq> FirstDraws<Panel> {
    pub(crate) fn new() -> Self {
        Self { drawn: Vec::new(), asked: 0 }
    }

    pub(crate) fn begin_frame(&mut self) {
        self.asked = 0;
    }

    pub(crate) fn admits(&mut self, panel: Panel) -> bool {
        if self.drawn.contains(&panel) {
            return true;
        }
        self.asked += 1;
        let is_first_to_ask = self.asked == 1;
        if is_first_to_ask {
            self.drawn.push(panel);
        }
        is_first_to_ask
    }

    pub(crate) fn has_waiting(&self) -> bool {
        self.asked > 1
    }
}
