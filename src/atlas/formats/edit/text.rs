//! Changing parts of a text, and leaving every other byte of it.

use std::ops::Range;

use crate::support::Result;
use crate::support::error::invalid;

/// Every `part` that is passed in is a slice of the text itself, which is how its place is known.
pub(crate) struct Edits<'a> {
    text: &'a str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, changes: Vec::new() }
    }

    fn place_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// From the start of one part to the end of another.
    pub(crate) fn spanning(&self, first: &str, last: &str) -> &'a str {
        &self.text[self.place_of(first).start..self.place_of(last).end]
    }

    /// What lies between the end of one part and the start of another.
    pub(crate) fn between(&self, before: &str, after: &str) -> &'a str {
        &self.text[self.place_of(before).end..self.place_of(after).start]
    }

    /// The white space before a part, from its last line break if it has one.
    pub(crate) fn space_before(&self, part: &str) -> &'a str {
        let before = &self.text[..self.place_of(part).start];
        let space = &before[before.trim_end().len()..];
        let line_break = space.rfind("\r\n").or_else(|| space.rfind(['\n', '\r']));
        &space[line_break.unwrap_or(0)..]
    }

    /// As the text has them.
    pub(crate) fn line_break(&self) -> &'static str {
        ["\r\n", "\n", "\r"].into_iter().find(|line_break| self.text.contains(line_break)).unwrap_or("\n")
    }

    pub(crate) fn replace(&mut self, part: &str, new: impl Into<String>) {
        self.changes.push((self.place_of(part), new.into()));
    }

    /// Takes its indentation and its line break along.
    pub(crate) fn remove_with_space(&mut self, part: &str) {
        self.replace(self.spanning(self.space_before(part), part), "");
    }

    pub(crate) fn insert_after(&mut self, part: &str, new: impl Into<String>) {
        self.replace(&part[part.len()..], new);
    }

    /// Changes the numbers in a part, which keep their spelling where they keep their value.
    fn change_numbers(&mut self, part: &str, new_value: impl Fn(usize, f64) -> Option<f64>) {
        let words = part.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+-.".contains(letter));
        let numbers = words.filter_map(|word| Some((word, word.parse::<f64>().ok()?)));
        for (index, (word, old)) in numbers.enumerate() {
            if let Some(new) = new_value(index, old).filter(|new| *new != old) {
                self.replace(word, spelled(new));
            }
        }
    }

    /// Sets the numbers in a part, from the one at `first`.
    pub(crate) fn set_numbers(&mut self, part: &str, first: usize, values: &[f64]) {
        self.change_numbers(part, |index, _| values.get(index.checked_sub(first)?).copied());
    }

    /// Adds to each number in a part what `steps` has for it. Fractions stay as they are.
    pub(crate) fn shift_numbers(&mut self, part: &str, steps: impl Fn(usize) -> Option<f64>) {
        self.change_numbers(part, |index, old| Some(old + steps(index)?));
    }

    pub(crate) fn finish(mut self) -> Result<String> {
        self.changes.sort_by_key(|(place, _)| (place.start, place.end));
        let mut edited = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (place, new) in &self.changes {
            edited += self.text.get(copied..place.start).ok_or_else(|| invalid!("two frames share one entry"))?;
            edited += new;
            copied = place.end;
        }
        Ok(edited + &self.text[copied..])
    }
}

/// Without the noise that adding to a fraction leaves in its last bits, and never as -0.
pub(crate) fn spelled(number: f64) -> String {
    const FINEST: f64 = 1e9;
    ((number * FINEST).round() / FINEST + 0.0).to_string()
}
