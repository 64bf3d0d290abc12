//! One answer for a whole sequence.

mod tally;

use serde::{Deserialize, Serialize};

pub use self::tally::SequenceTally;
#[cfg(feature = "cli")]
use crate::support::settings::parse::within;
use crate::support::{Verdict, text};
use crate::volume::check::VolumeFinding;
use crate::volume::cost::{ChannelLoss, LayoutCost, layouts};

/// How a sequence is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct SequenceSettings {
    /// The frames a second at which a sequence plays, for what it streams each second
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().fps, value_parser = within(0.01..=1000.0_f32)))]
    pub fps: f32,
}

impl Default for SequenceSettings {
    fn default() -> Self {
        Self { fps: 24.0 }
    }
}

/// What a sequence costs, and what was found in any of its frames. Sizes are in bytes.
#[derive(Clone, Debug, Serialize)]
pub struct SequenceReport {
    /// Its files' name, with `#` for the number.
    pub sequence: String,
    /// How many files it has.
    pub frames: usize,
    /// How many of those couldn't be read whole, and are in no figure.
    pub unreadable: usize,
    /// The worst of any frame's. `None` if frames were only costed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Sentences on what was compared and assumed, and on what wasn't checked.
    pub summary: Vec<String>,
    /// What all frames stream together.
    pub streamed: u64,
    /// The rate that [`Self::streamed_per_second`] is for.
    pub fps: f32,
    /// On average.
    pub streamed_per_second: u64,
    /// The most that the GPU holds for one frame.
    pub peak_gpu: u64,
    /// The one that streams most. `None` if none could be read.
    pub worst_frame: Option<WorstFrame>,
    /// One for each thing that is wrong in any frame, faults first.
    pub findings: Vec<VolumeFinding>,
    /// How far each channel is from a reference, over all frames.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub difference: Vec<ChannelLoss>,
    /// Each with the worst figures of any frame. Empty unless layouts were compared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layouts: Vec<LayoutCost>,
    /// An index into `layouts`: the smallest that loses nothing that shows in any frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<usize>,
}

/// The frame of a sequence that streams most.
#[derive(Clone, Debug, Serialize)]
pub struct WorstFrame {
    /// Its path.
    pub file: String,
    /// As its name has it.
    pub number: u32,
    /// In bytes.
    pub streamed: u64,
}

impl SequenceReport {
    /// Its figures, each named and in words.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let mut frames = text::count(self.frames);
        if self.unreadable > 0 {
            frames += &format!(", of which {} can't be read", text::count(self.unreadable));
        }
        let rate = format!("{}/s at {} fps", text::bytes(self.streamed_per_second), text::value(self.fps));
        let mut facts = vec![
            ("Frames", frames),
            ("Total size", text::bytes(self.streamed)),
            ("Streams", rate),
            ("Peak on GPU", text::bytes(self.peak_gpu)),
        ];
        if let Some(WorstFrame { number, streamed, .. }) = self.worst_frame {
            facts.push(("Worst frame", format!("{number}, which streams {}", text::bytes(streamed))));
        }
        facts
    }

    /// Which layout to take, and the figure that decided it.
    pub fn recommendation(&self) -> Option<String> {
        layouts::recommendation(&self.layouts)
    }
}
