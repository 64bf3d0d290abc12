//! Reading a metadata file's bytes and text.

use std::sync::Arc;

use crate::atlas::Sheet;
use crate::atlas::formats::metadata::fonts::binary;
use crate::atlas::formats::metadata::xml;
use crate::atlas::sheet::OriginalFile;
use crate::support::error::invalid;
use crate::support::source::text_file::TextFile;
use crate::support::{InFile, Result, Source, limits};

impl OriginalFile {
    pub fn read(source: &Source) -> Result<Self> {
        let bytes = source.read_bytes(limits::METADATA_BYTES)?;
        let text_file = match source.extension().as_str() {
            "plist" if bytes.starts_with(b"bplist") => Ok(None),
            "fnt" if bytes.starts_with(binary::SIGNATURE) => Ok(None),
            "plist" | "xml" | "tsx" | "tmx" | "fnt" => xml::decode(&bytes).map(Some),
            _ => TextFile::decode(&bytes, None).map(Some),
        };
        Ok(Self { source: source.clone(), text_file: text_file.in_file(source)?, bytes, pages: 0..0 })
    }

    /// The file that this one names as holding more pages. `None` if the sheet has it already.
    pub fn read_linked(first: &Source, name: &str, sheet: &Sheet) -> Result<Option<Self>> {
        let linked = first.sibling(name).ok_or_else(|| invalid!("its linked pack {name:?} is missing"))?;
        let is_read = sheet.originals.iter().any(|original| original.source.is_same_file(&linked));
        if is_read { Ok(None) } else { Self::read(&linked).map(Some) }
    }

    /// Files it as describing the pages that no earlier file does.
    pub fn keep_in(self, sheet: &mut Sheet) {
        let first_page = sheet.originals.last().map_or(0, |earlier| earlier.pages.end);
        sheet.inputs.insert(sheet.originals.len(), self.source.clone());
        sheet.originals.push(Arc::new(Self { pages: first_page..sheet.pages.len(), ..self }));
    }
}
