//! A fault that a check found, in the terms that every subject reports it in.

mod verdict;
mod waivers;

use serde::Serialize;

pub use self::verdict::Verdict;
pub(crate) use self::waivers::passes_with;
pub use self::waivers::{FindingKinds, Waivers};

/// One thing that a check found.
///
/// Each subject gives its own types: `Kind` names what was found, `Place` is where the user can be taken, and
/// `Change` is a remedy that can be applied to the subject's settings.
#[derive(Clone, Debug, Serialize)]
pub struct Finding<Kind, Place, Change> {
    /// What was found. It is written as a stable name for scripts.
    pub kind: Kind,
    /// Whether this fails the check. Others are advice.
    pub fails: bool,
    /// What a player would see.
    pub symptom: String,
    /// The measured size of the fault, from 0 to 1.
    pub size: f32,
    /// Why it happens.
    pub cause: String,
    /// What to do about it, in words.
    pub remedy: String,
    /// Where it is worst.
    pub place: Option<Place>,
    /// The remedy as a change, where Seamscope can make it.
    #[serde(skip)]
    pub change: Option<Change>,
}
