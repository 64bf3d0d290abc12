//! Reading a record's values, for the formats that are read from the same records as are edited.

use super::record::{Entry, Record, Syntax};
use super::text::Edits;
use crate::support::Result;
use crate::support::error::invalid;

/// Far past any page, and small enough that sums of a few don't overflow.
const MOST_TEXELS: f64 = 16_777_216.0;

impl<'a> Record<'a> {
    /// A line of BMFont's text form: a tag, and then `key=value` with quotes round a value that has spaces.
    pub(crate) fn from_font_line(line: &'a str) -> Self {
        let line = line.trim();
        let (opening, mut rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut entries = Vec::new();
        while let Some((before, after)) = rest.split_once('=') {
            let key = before.split_whitespace().next_back().unwrap_or(before);
            let (value, after_value) = match after.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            entries.push(Entry { key: key.into(), value, whole: Edits::new(line).spanning(key, value) });
            rest = after_value;
        }
        Self { syntax: Syntax::FontLine, opening, entries }
    }

    /// The objects in a JSON field that is a list. There are none if the field is missing.
    pub(crate) fn json_objects(&self, key: &str) -> Result<Vec<Self>> {
        let Some(list) = self.get(key).filter(|list| list.starts_with(['[', '{'])) else { return Ok(Vec::new()) };
        Self::from_json(list)?.entries.iter().map(|entry| Self::from_json(entry.value)).collect()
    }

    /// A value without its quotes and escapes.
    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.unescaped(self.get(key)?)
    }

    /// Each value, as [`Self::text`] gives it.
    pub(crate) fn texts(&self) -> impl Iterator<Item = String> {
        self.entries.iter().filter_map(|entry| self.unescaped(entry.value))
    }

    pub(super) fn unescaped(&self, value: &str) -> Option<String> {
        match self.syntax {
            Syntax::Json if value.starts_with('"') => serde_json::from_str(value).ok(),
            Syntax::Attributes => Some(quick_xml::escape::unescape(value).ok()?.into_owned()),
            _ => Some(value.to_owned()),
        }
    }

    pub(crate) fn number(&self, key: &str) -> Result<f64> {
        let text = self.text(key).ok_or_else(|| invalid!("{key} is missing"))?;
        text.trim().parse().map_err(|_| invalid!("{key} is {text:?}, which is not a number"))
    }

    /// A number that can be a position or a length on a page.
    pub(crate) fn texels(&self, key: &str) -> Result<u32> {
        let number = self.number(key)?;
        if !(0.0..=MOST_TEXELS).contains(&number) || number.fract() != 0.0 {
            return Err(invalid!("{key} is {number}, which is not a whole number of texels"));
        }
        Ok(number as u32)
    }

    /// As [`Self::texels`], for a field that may be left out.
    pub(crate) fn texels_or(&self, key: &str, default: u32) -> Result<u32> {
        if self.has(key) { self.texels(key) } else { Ok(default) }
    }
}
