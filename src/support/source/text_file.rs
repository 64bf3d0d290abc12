//! A file's text, with what it takes to save an edited copy the way that the file was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::support::Result;
use crate::support::error::invalid;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub struct TextFile {
    pub text: String,
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
}

impl TextFile {
    /// The encoding is what the byte order mark says, else the one that the file's format lets it declare,
    /// else UTF-8. Bytes that aren't in that encoding are refused, since a guess would garble names.
    pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Result<Self> {
        let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((declared.unwrap_or(UTF_8), 0));
        let text = encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[mark_length..])
            .filter(|text| !text.contains('\0'))
            .ok_or_else(|| invalid!("its text is not valid {}; save it as UTF-8", encoding.name()))?;
        Ok(Self { text: text.into_owned(), encoding, has_byte_order_mark: mark_length > 0 })
    }

    /// Other text, in this file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mark = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        let marked = format!("{mark}{text}");
        // `encoding_rs` reads UTF-16, but doesn't write it.
        if self.encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            let (bytes, _, _) = self.encoding.encode(&marked);
            bytes.into_owned()
        }
    }
}
