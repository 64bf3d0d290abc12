//! Settings as the command line that would give them.

use std::fmt::Display;

use clap::{Arg, ArgAction, Args};
use serde::Serialize;
use serde_json::Value;

use crate::support::error::invalid;
use crate::support::{Result, Source, text};

/// A command that gives what the window shows.
#[derive(Clone, Debug)]
pub(crate) struct CommandLine {
    words: Vec<String>,
    /// The settings that the words fail to give.
    lost_settings: Vec<String>,
}

impl CommandLine {
    /// `words` name the command, such as `["volume", "check"]`.
    pub(crate) fn new(words: [&str; 2]) -> Self {
        let words = ["seamscope"].into_iter().chain(words).map(str::to_owned).collect();
        Self { words, lost_settings: Vec::new() }
    }

    /// Absolute, so that the command works from any folder and the name is never taken for a flag.
    pub(crate) fn path_of(source: &Source) -> String {
        let absolute = source.disk_path().and_then(|path| std::path::absolute(path).ok());
        absolute.map_or_else(|| source.to_string(), |path| path.display().to_string())
    }

    pub(crate) fn file(mut self, source: &Source) -> Self {
        self.words.push(Self::path_of(source));
        self
    }

    /// Makes it fail as for a lost setting, if the window has something that no flag can give.
    pub(crate) fn losing(mut self, what: Option<&str>) -> Self {
        self.lost_settings.extend(what.map(str::to_owned));
        self
    }

    /// Nothing for `None`.
    pub(crate) fn option(mut self, flag: &str, value: Option<impl Display>) -> Self {
        self.words.extend(value.map(|value| format!("--{flag}={value}")));
        self
    }

    /// Adds the flags of every setting that isn't at its default. They are then parsed, as the program will
    /// parse them, to see that they give the same settings.
    pub(crate) fn settings<S: Args + Serialize + Default>(mut self, settings: &S) -> Self {
        let parser = S::augment_args(clap::Command::new("settings").no_binary_name(true));
        let chosen = fields_of(settings);
        let defaults = fields_of(&S::default());
        let changed: Vec<&Field> = chosen.iter().filter(|field| !defaults.contains(field)).collect();

        let mut flags = Vec::new();
        for field in &changed {
            if let Some(flag) = parser.get_arguments().find(|flag| flag.get_id() == &field.name) {
                flags.extend(words_for(flag, &field.value));
            }
        }

        let parsed = parser.try_get_matches_from(&flags).and_then(|matches| S::from_arg_matches(&matches));
        let lost = match parsed.map(|settings| fields_of(&settings)) {
            Ok(given) => chosen.iter().filter(|field| !given.contains(field)).collect(),
            Err(_) => changed,
        };
        self.lost_settings.extend(lost.into_iter().map(|field| field.name.replace('_', " ")));
        self.words.extend(flags);
        self
    }

    /// A switch.
    pub(crate) fn switch(mut self, flag: &str) -> Self {
        self.words.push(format!("--{flag}"));
        self
    }

    /// Unquoted, from the program's name on.
    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    /// Names something on screen that no flag gives.
    pub(crate) fn lacking(mut self, setting: Option<&str>) -> Self {
        self.lost_settings.extend(setting.map(str::to_owned));
        self
    }

    /// Quoted for a POSIX shell, so that a name stays a name whatever is in it. Fails if a setting would be lost.
    pub(crate) fn text(&self) -> Result<String> {
        if !self.lost_settings.is_empty() {
            return Err(invalid!("No command gives these settings as they are: {}.", text::list(&self.lost_settings)));
        }
        let words: Vec<String> = self.words.iter().map(|word| quoted_word(word)).collect();
        Ok(words.join(" "))
    }
}

/// Of a flag, only the value is quoted.
fn quoted_word(word: &str) -> String {
    let quote = |text: &str| shlex::Quoter::new().allow_nul(true).quote(text).unwrap_or_default().into_owned();
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ",.-".contains(letter);
    match word.split_once('=').filter(|_| word.starts_with("--")) {
        Some((_, value)) if value.chars().all(is_plain) => word.to_owned(),
        Some((flag, value)) => format!("{flag}={}", quote(value)),
        None => quote(word),
    }
}

/// One setting.
#[derive(PartialEq)]
struct Field {
    name: String,
    value: Value,
}

fn fields_of(settings: &impl Serialize) -> Vec<Field> {
    // Through text, which gives an `f32` its own shortest digits.
    let json = serde_json::to_string(settings).and_then(|text| serde_json::from_str(&text));
    match json {
        Ok(value) => flattened(String::new(), value),
        // Such as a path that isn't Unicode. No flag has this name, so it is reported as lost.
        Err(error) => vec![Field { name: error.to_string(), value: Value::Null }],
    }
}

/// Nested settings are flattened on the command line, so they are here too.
fn flattened(name: String, value: Value) -> Vec<Field> {
    match value {
        Value::Object(nested) => nested.into_iter().flat_map(|(name, value)| flattened(name, value)).collect(),
        value => vec![Field { name, value }],
    }
}

fn words_for(flag: &Arg, value: &Value) -> Vec<String> {
    let Some(long) = flag.get_long() else { return Vec::new() };
    let with_value = |value: &Value| format!("--{long}={}", spelled(flag, value));
    match (flag.get_action(), value) {
        (ArgAction::Append, Value::Array(items)) if flag.get_value_delimiter().is_none() => {
            items.iter().map(with_value).collect()
        }
        (action, _) if action.takes_values() => vec![with_value(value)],
        _ => vec![format!("--{long}")],
    }
}

fn spelled(flag: &Arg, value: &Value) -> String {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    match value {
        Value::String(text) => {
            let choices = flag.get_possible_values();
            let choice = choices.iter().find(|choice| letters(choice.get_name()) == letters(text));
            choice.map_or_else(|| text.clone(), |choice| choice.get_name().to_owned())
        }
        Value::Array(items) => {
            let is_size = flag.get_value_names().is_some_and(|names| names[0].contains('x'));
            let parts: Vec<String> = items.iter().map(|item| spelled(flag, item)).collect();
            parts.join(if is_size { "x" } else { "," })
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Args, Clone, Default, Serialize)]
    struct Brush {
        #[arg(long, default_value_t)]
        width: u32,
        #[arg(long, requires = "width")]
        is_soft: bool,
        #[arg(long)]
        label: Vec<String>,
        #[arg(skip)]
        wet_edge: bool,
    }

    fn copied(brush: Brush) -> Result<String> {
        CommandLine::new(["paint", "stroke"]).settings(&brush).text()
    }

    #[test]
    fn changed_settings_become_quoted_flags() {
        let brush = Brush { width: 3, is_soft: true, label: vec!["a b".into(), "c".into()], wet_edge: false };
        assert_eq!(copied(brush).unwrap(), "seamscope paint stroke --width=3 --is-soft --label='a b' --label=c");
        assert_eq!(copied(Brush::default()).unwrap(), "seamscope paint stroke");
    }

    #[test]
    fn a_setting_with_no_flag_is_named() {
        let error = copied(Brush { width: 3, wet_edge: true, ..Brush::default() }).unwrap_err();
        assert_eq!(error.to_string(), "No command gives these settings as they are: wet edge.");
    }

    #[test]
    fn flags_that_the_program_would_refuse_are_not_copied() {
        let error = copied(Brush { is_soft: true, ..Brush::default() }).unwrap_err();
        assert!(error.to_string().contains("is soft"), "{error}");
    }
}
