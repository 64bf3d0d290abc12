//! The errors that the user has yet to dismiss.

use crate::support::{Error, Result};

/// Older ones make room, so that they never cover the work.
const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub(crate) struct Messages {
    /// Oldest first.
    texts: Vec<String>,
}

impl Messages {
    /// The value, or `None` after showing the error.
    pub(crate) fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.show_error(&error);
                None
            }
        }
    }

    /// Cancelling is no error to show, and neither is one that is on screen already.
    pub(crate) fn show_error(&mut self, error: &Error) {
        let text = error.to_string();
        if matches!(error, Error::Cancelled) || self.texts.contains(&text) {
            return;
        }
        if self.texts.len() == MOST_SHOWN {
            self.texts.remove(0);
        }
        self.texts.push(text);
    }

    pub(crate) fn texts(&self) -> &[String] {
        &self.texts
    }

    pub(crate) fn dismiss(&mut self, index: usize) {
        self.texts.remove(index);
    }

    pub(crate) fn clear(&mut self) {
        self.texts.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::error::invalid;

    #[test]
    fn the_newest_three_errors_are_kept_once_each() {
        let mut messages = Messages::default();
        for text in ["a", "b", "c", "c", "d"] {
            messages.show_error(&invalid!("{text}"));
        }
        messages.show_error(&Error::Cancelled);
        assert_eq!(messages.texts(), ["b", "c", "d"]);
    }
}
