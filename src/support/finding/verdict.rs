//! What a check comes to, in the terms that every subject reports it in.

use serde::{Deserialize, Serialize};

/// What a check comes to. They order from best to worst, so the verdict on several assets is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It was measured as the asset is really used, and a player would see nothing wrong.
    Clean,
    /// Something that the answer depends on is unknown.
    #[strum(to_string = "Not checked")]
    NotChecked,
    /// A player would see it.
    Fault,
}
