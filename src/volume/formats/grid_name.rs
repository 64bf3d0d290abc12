//! A grid's name, which the formats store as bytes and their tools take for UTF-8.

use crate::support::Result;
use crate::support::error::invalid;

pub(crate) struct GridName {
    /// With `\xe9` for a byte that isn't UTF-8, so that a message can say which grid it means.
    pub text: String,
    is_valid: bool,
}

impl GridName {
    pub(crate) fn decode(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) => Self { text: text.to_owned(), is_valid: true },
            Err(_) => Self { text: bytes.escape_ascii().to_string(), is_valid: false },
        }
    }

    /// A guess at the encoding would put a wrong name in reports and exports.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_valid {
            Ok(())
        } else {
            Err(invalid!("its name is not valid UTF-8; rename the grid and save it again"))
        }
    }
}
