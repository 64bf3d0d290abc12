//! Named values that stand together in the user's text: a JSON object, an element's attributes, a libGDX block or a
//! plist's dictionary.

use std::borrow::Cow;

use glam::DVec2;
use serde_json::Value;

use super::text::{self, Edits};
use crate::atlas::formats::metadata::fields::plain_text;
use crate::atlas::formats::metadata::xml;
use crate::support::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Json,
    Attributes,
    Gdx,
    Plist,
    /// A line of BMFont's text form. Its fields are changed, but none is added.
    FontLine,
}

#[derive(Clone)]
pub(crate) struct Entry<'a> {
    pub key: Cow<'a, str>,
    /// As it is spelled: with JSON's quotes and a plist's tags, and without an attribute's quotes.
    pub value: &'a str,
    /// Its key and its value.
    pub whole: &'a str,
}

pub(crate) struct Record<'a> {
    pub syntax: Syntax,
    /// What comes before its first entry: a brace, a tag's name, a block's name.
    pub opening: &'a str,
    pub entries: Vec<Entry<'a>>,
}

#[derive(Clone)]
pub(crate) struct FieldChange {
    pub key: &'static str,
    /// With none, the field is removed.
    pub value: Option<Value>,
}

impl FieldChange {
    pub(crate) fn set(key: &'static str, value: impl Into<Value>) -> Self {
        Self { key, value: Some(value.into()) }
    }
}

impl<'a> Record<'a> {
    /// Of a repeated key, the last counts.
    pub(crate) fn get(&self, key: &str) -> Option<&'a str> {
        self.entries.iter().rev().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Sets the numbers in a field from the one at `first`, if there is such a field.
    pub(crate) fn set_numbers(&self, edits: &mut Edits<'_>, key: &str, first: usize, values: &[f64]) {
        if let Some(value) = self.get(key) {
            edits.set_numbers(value, first, values);
        }
    }

    /// Makes a field that is there read as `text`. It keeps its spelling if it already does.
    pub(crate) fn set_text(&self, edits: &mut Edits<'_>, key: &str, text: &str) -> Result<()> {
        if let Some(value) = self.get(key).filter(|_| self.text(key).as_deref() != Some(text)) {
            edits.replace(value, self.spelled(&text.into())?);
        }
        Ok(())
    }

    /// Makes each value that reads as `old` read as `new`.
    pub(crate) fn replace_text(&self, edits: &mut Edits<'_>, old: &str, new: &str) -> Result<()> {
        for entry in
            self.entries.iter().filter(|entry| old != new && self.unescaped(entry.value).as_deref() == Some(old))
        {
            edits.replace(entry.value, self.spelled(&new.into())?);
        }
        Ok(())
    }

    /// For a pair of numbers that are two fields.
    pub(crate) fn set_pair(&self, edits: &mut Edits<'_>, keys: [&str; 2], pair: DVec2) {
        for (key, number) in keys.into_iter().zip(pair.to_array()) {
            self.set_numbers(edits, key, 0, &[number]);
        }
    }

    /// Moves the point that a field starts with.
    pub(crate) fn shift_point(&self, edits: &mut Edits<'_>, key: &str, step: DVec2) {
        if let Some(value) = self.get(key) {
            edits.shift_numbers(value, |index| step.to_array().get(index).copied());
        }
    }

    /// Moves every point in a field.
    pub(crate) fn shift_points(&self, edits: &mut Edits<'_>, key: &str, step: DVec2) {
        if let Some(value) = self.get(key) {
            edits.shift_numbers(value, |index| Some(step[index % 2]));
        }
    }

    /// Moves a point whose coordinates are two fields.
    pub(crate) fn shift_pair(&self, edits: &mut Edits<'_>, keys: [&str; 2], step: DVec2) {
        for (key, step) in keys.into_iter().zip(step.to_array()) {
            if let Some(value) = self.get(key) {
                edits.shift_numbers(value, |index| (index == 0).then_some(step));
            }
        }
    }

    /// Replaces, adds and removes fields. New ones go last. A record takes this once.
    pub(crate) fn change(&self, edits: &mut Edits<'_>, changes: &[FieldChange]) -> Result<()> {
        let mut is_kept = Vec::new();
        for entry in &self.entries {
            let change = changes.iter().find(|change| entry.key == change.key);
            is_kept.push(change.is_none_or(|change| change.value.is_some()));
            if let Some(FieldChange { value: Some(value), .. }) = change {
                edits.replace(entry.value, self.spelled(value)?);
            }
        }
        self.retain(edits, &is_kept);
        self.add_new_fields(edits, changes, &is_kept)
    }

    fn add_new_fields(&self, edits: &mut Edits<'_>, changes: &[FieldChange], is_kept: &[bool]) -> Result<()> {
        let last = self.entries.last().map(|entry| entry.whole);
        let space = match (self.syntax, last.map(|last| edits.space_before(last))) {
            (Syntax::Attributes, None) => " ",
            (Syntax::Gdx, None) => edits.line_break(),
            (_, space) => space.unwrap_or_default(),
        };
        let mut needs_comma = is_kept.contains(&true);
        for FieldChange { key, value } in changes.iter().filter(|change| !self.has(change.key)) {
            let Some(value) = value else { continue };
            let value = self.spelled(value)?;
            let entry = match self.syntax {
                Syntax::Json => format!("{}{space}\"{key}\": {value}", if needs_comma { "," } else { "" }),
                Syntax::Attributes | Syntax::FontLine => format!("{space}{key}=\"{value}\""),
                Syntax::Gdx => format!("{space}{key}:{value}"),
                Syntax::Plist => format!("{space}<key>{key}</key>{space}{value}"),
            };
            edits.insert_after(last.unwrap_or(self.opening), entry);
            needs_comma = true;
        }
        Ok(())
    }

    /// Removes the entries that aren't kept.
    pub(crate) fn retain(&self, edits: &mut Edits<'_>, is_kept: &[bool]) {
        let mut follows_kept = false;
        for (index, (entry, is_kept)) in self.entries.iter().zip(is_kept).enumerate() {
            follows_kept |= *is_kept;
            if *is_kept {
                continue;
            }
            if self.syntax != Syntax::Json {
                edits.remove_with_space(entry.whole);
                continue;
            }
            // It takes one comma with it.
            let part = if follows_kept {
                let comma_before = edits.between(self.entries[index - 1].whole, entry.whole);
                edits.spanning(comma_before, entry.whole)
            } else if let Some(next) = self.entries.get(index + 1) {
                let comma_after = edits.between(entry.whole, next.whole);
                edits.spanning(entry.whole, comma_after)
            } else {
                entry.whole
            };
            edits.replace(part, "");
        }
    }

    fn spelled(&self, value: &Value) -> Result<String> {
        let text = plain_text(value).unwrap_or_default();
        Ok(match (self.syntax, value) {
            (Syntax::Json, _) => value.to_string(),
            (Syntax::Gdx | Syntax::FontLine, _) => text,
            (Syntax::Attributes, _) => xml::escaped(&text)?,
            (Syntax::Plist, Value::Bool(_)) => format!("<{text}/>"),
            (Syntax::Plist, Value::Number(number)) if number.is_f64() => {
                format!("<real>{}</real>", text::spelled(number.as_f64().unwrap_or_default()))
            }
            (Syntax::Plist, Value::Number(_)) => format!("<integer>{text}</integer>"),
            (Syntax::Plist, _) => format!("<string>{}</string>", xml::escaped(&text)?),
        })
    }
}
