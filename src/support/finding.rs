//! A fault that a check found, in the terms that every subject reports it in.

use serde::Serialize;

/// `Place` is where the subject can take the user; `Settings` is what a remedy changes.
#[derive(Clone, Debug, Serialize)]
pub struct Finding<Place, Settings> {
    /// A stable name for scripts.
    pub kind: &'static str,
    /// Whether this fails the check. Others are advice.
    pub fails: bool,
    pub symptom: String,
    /// The measured size of the fault, from 0 to 1.
    pub size: f32,
    pub cause: String,
    pub remedy: String,
    /// Where it is worst.
    pub place: Option<Place>,
    /// The settings with the remedy applied, where settings can cure it.
    #[serde(skip)]
    pub cured: Option<Settings>,
}
