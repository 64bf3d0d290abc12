//! Which extensions fit a file that the user names.

use std::path::Path;

use crate::support::error::invalid;
use crate::support::{Result, Source};

/// What a file that the user names is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum FileKind {
    /// A picture.
    Png,
    /// An animation.
    Gif,
    /// A report to read.
    Html,
    /// A table.
    Csv,
    /// A report or settings, for programs.
    Json,
}

impl FileKind {
    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Png => &["png"],
            Self::Gif => &["gif"],
            Self::Html => &["html", "htm"],
            Self::Csv => &["csv"],
            Self::Json => &["json"],
        }
    }

    /// Another kind's extension is most often an input in the output's place. A name with none claims nothing.
    pub(super) fn check(self, path: &Path) -> Result<()> {
        let extension = Source::from(path).extension();
        if extension.is_empty() || self.extensions().contains(&extension.as_str()) {
            return Ok(());
        }
        Err(invalid!("this output is written as {self}; end the name with .{}", self.extensions()[0]))
    }
}
