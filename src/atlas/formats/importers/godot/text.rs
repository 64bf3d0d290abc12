//! Godot's text files: scenes, resources, `.import` and `project.godot` are all sections of `key = value`.

use std::collections::BTreeMap;

use crate::support::error::invalid;
use crate::support::{Error, Result, Source, limits};

/// The list in `project.godot` that starts with the version of Godot 4.
pub(super) const FEATURES_KEY: &str = "config/features";

/// Values as they are spelled, by key.
pub(super) type Values = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Section {
    /// The first word in its brackets. It is empty for what comes before any section.
    pub kind: String,
    /// The rest of what is in its brackets.
    pub attributes: Values,
    pub properties: Values,
}

impl Section {
    pub(super) fn attribute(&self, key: &str) -> Option<String> {
        self.attributes.get(key).map(|value| unquoted(value))
    }
}

/// As much of a file as could be read.
pub(super) struct Document {
    pub sections: Vec<Section>,
    pub damage: Option<Error>,
}

impl Document {
    pub(super) fn read(file: &Source) -> Self {
        let mut sections = vec![Section::default()];
        let damage = file.read_text(limits::METADATA_BYTES).and_then(|text| parse(&text, &mut sections)).err();
        let without_file = |error| if let Error::InFile { cause, .. } = error { *cause } else { error };
        Self { sections, damage: damage.map(without_file) }
    }

    /// The properties of the section with this name, unless the file is damaged.
    pub(super) fn into_sections(self) -> Result<BTreeMap<String, Values>> {
        match self.damage {
            Some(error) => Err(error),
            None => Ok(self.sections.into_iter().map(|section| (section.kind, section.properties)).collect()),
        }
    }
}

fn parse(text: &str, sections: &mut Vec<Section>) -> Result<()> {
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let line = || text[..text.len() - rest.len()].lines().count() + 1;
        let is_comment = rest.starts_with([';', '#']);
        let length = if is_comment { rest.find('\n').or(Some(rest.len())) } else { extent(rest, |byte| byte == b'\n') };
        let length = length.ok_or_else(|| invalid!("what starts at line {} is never closed", line()))?;
        let entry = rest[..length].trim_end();
        if let Some(header) = entry.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')) {
            sections.push(section_from(header));
        } else if !is_comment {
            let (key, value) = entry.split_once('=').ok_or_else(|| invalid!("line {} is not a setting", line()))?;
            let value = value.trim();
            // Meshes and tile maps, which are most of a project's bytes.
            let is_bulk = (value.starts_with("Packed") || value.starts_with("Pool")) && key.trim() != FEATURES_KEY;
            if let Some(section) = sections.last_mut().filter(|_| !is_bulk) {
                section.properties.insert(key.trim().to_owned(), value.to_owned());
            }
        }
        rest = rest[length..].trim_start();
    }
    Ok(())
}

fn section_from(header: &str) -> Section {
    let mut section = Section::default();
    let mut rest = header.trim();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(extent(rest, |byte| byte.is_ascii_whitespace()).unwrap_or(rest.len()));
        match word.split_once('=') {
            Some((key, value)) => drop(section.attributes.insert(key.to_owned(), value.to_owned())),
            None if section.kind.is_empty() => section.kind = word.to_owned(),
            None => {}
        }
        rest = after.trim_start();
    }
    section
}

/// How many bytes come before the first end that is outside all quotes and brackets. `None` if one is never closed.
fn extent(text: &str, is_end: impl Fn(u8) -> bool) -> Option<usize> {
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if is_quoted => drop(bytes.next()),
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_end(byte) => return Some(at),
            _ => {}
        }
    }
    (depth == 0 && !is_quoted).then_some(text.len())
}

pub(super) fn unquoted(value: &str) -> String {
    serde_json::from_str(value).unwrap_or_else(|_| value.trim().trim_matches('"').to_owned())
}

/// What is in the brackets after each `name` in a value: `1` for `ExtResource(1)`.
pub(super) fn arguments<'a>(value: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    value.split(name).skip(1).filter_map(|after| Some(after.strip_prefix('(')?.split_once(')')?.0.trim()))
}

/// The numbers of a value such as `Vector2i(16, 16)`, or of its arguments alone.
pub(super) fn numbers<const N: usize>(value: &str) -> Option<[f64; N]> {
    let inside = value.split_once('(').map_or(value, |(_, inside)| inside.trim_end_matches(')'));
    crate::support::settings::parse::numbers(inside).ok()
}
