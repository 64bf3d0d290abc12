//! One of the user's metadata files, as it was read.

use std::ops::Range;

use crate::support::Source;
use crate::support::source::text_file::TextFile;

/// A metadata file's bytes, kept so that a fix can edit them.
#[derive(Debug)]
pub struct OriginalFile {
    /// Where it was read from.
    pub source: Source,
    /// All of the file.
    pub bytes: Vec<u8>,
    /// `None` for a binary file.
    pub text_file: Option<TextFile>,
    /// The pages that it describes.
    pub pages: Range<usize>,
}

impl OriginalFile {
    /// Empty for a binary file.
    pub fn text(&self) -> &str {
        self.text_file.as_ref().map_or("", |file| &file.text)
    }

    /// Edited text, saved as this file was.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        match &self.text_file {
            Some(file) if file.text != text => file.encode(text),
            _ => self.bytes.clone(),
        }
    }
}
