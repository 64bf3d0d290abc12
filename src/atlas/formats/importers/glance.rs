//! Looking for one fact in an engine's file, where parsing all of it would take longer than the check.

use crate::support::{Source, limits};

/// Empty if there is no such file.
pub(crate) fn text_of(file: impl Into<Source>) -> String {
    file.into().read_text(limits::METADATA_BYTES).unwrap_or_default()
}

/// However it is indented.
pub(crate) fn has_line(text: &str, wanted: &str) -> bool {
    text.contains(wanted) && text.lines().any(|line| line.trim() == wanted)
}
