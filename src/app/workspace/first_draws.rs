//! Lets one panel a frame be drawn for the first time. That rasterises its glyphs, which for all the panels
//! at once takes longer than a frame may.

pub struct FirstDraws<Panel> {
    drawn: Vec<Panel>,
    /// How many have asked in this frame.
    asked: usize,
}

impl<Panel: Copy + PartialEq> FirstDraws<Panel> {
    pub fn new() -> Self {
        Self { drawn: Vec::new(), asked: 0 }
    }

    pub fn begin_frame(&mut self) {
        self.asked = 0;
    }

    pub fn admits(&mut self, panel: Panel) -> bool {
        if !self.drawn.contains(&panel) {
            self.drawn.extend((self.asked == 0).then_some(panel));
            self.asked += 1;
        }
        self.drawn.contains(&panel)
    }

    pub fn has_waiting(&self) -> bool {
        self.asked > 1
    }
}
