//! Lets one panel a frame be drawn for the first time. That rasterises its glyphs, which for all the panels
//! at once takes longer than a frame may.

use super::Panel;

#[derive(Default)]
pub struct Debuts {
    drawn: Vec<Panel>,
    /// How many have asked in this frame.
    asked: usize,
}

impl Debuts {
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
