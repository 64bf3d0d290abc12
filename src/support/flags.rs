//! Settings as the command line that would give them.

use clap::{Arg, ArgAction, Args};
use serde::Serialize;
use serde_json::Value;

use super::Source;

#[derive(Clone, Debug)]
pub struct CommandLine(Vec<String>);

impl CommandLine {
    /// `words` name the command, such as `["volume", "check"]`.
    pub fn new(words: [&str; 2]) -> Self {
        Self(["seamscope"].into_iter().chain(words).map(str::to_owned).collect())
    }

    /// Absolute, so that the command works from any folder and the name is never taken for a flag.
    pub fn path_of(source: &Source) -> String {
        let absolute = source.disk_path().and_then(|path| std::path::absolute(path).ok());
        absolute.map_or_else(|| source.to_string(), |path| path.display().to_string())
    }

    pub fn file(mut self, source: &Source) -> Self {
        self.0.push(Self::path_of(source));
        self
    }

    /// Nothing for `None`.
    pub fn option(mut self, flag: &str, value: Option<impl std::fmt::Display>) -> Self {
        self.0.extend(value.map(|value| format!("--{flag}={value}")));
        self
    }

    /// The flags of every setting that isn't at its default.
    pub fn settings<S: Args + Serialize + Default>(mut self, settings: &S) -> Self {
        let command = S::augment_args(clap::Command::new("settings"));
        let [chosen, defaults] = [settings, &S::default()].map(|settings| {
            // Through text, which gives an `f32` its own shortest digits.
            let json = serde_json::to_string(settings).and_then(|text| serde_json::from_str(&text));
            fields(String::new(), json.unwrap_or_default())
        });
        for (id, value) in chosen.into_iter().filter(|field| !defaults.contains(field)) {
            let Some((flag, long)) = command
                .get_arguments()
                .find(|flag| flag.get_id() == &id)
                .and_then(|flag| Some((flag, flag.get_long()?)))
            else {
                continue;
            };
            match (flag.get_action(), &value) {
                (ArgAction::Append, Value::Array(items)) if flag.get_value_delimiter().is_none() => {
                    self.0.extend(items.iter().map(|item| format!("--{long}={}", spelled(flag, item))));
                }
                (action, _) if action.takes_values() => self.0.push(format!("--{long}={}", spelled(flag, &value))),
                _ => self.0.push(format!("--{long}")),
            }
        }
        self
    }
}

/// Quoted for a POSIX shell, so that a name stays a name whatever is in it.
impl std::fmt::Display for CommandLine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quote = |word: &str| shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned();
        let word = |word: &String| match word.split_once('=').filter(|_| word.starts_with("--")) {
            Some((flag, value))
                if value.chars().all(|letter| letter.is_ascii_alphanumeric() || ",.-".contains(letter)) =>
            {
                format!("{flag}={value}")
            }
            Some((flag, value)) => format!("{flag}={}", quote(value)),
            None => quote(word),
        };
        out.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}

/// Nested settings are flattened on the command line, so they are here too.
fn fields(name: String, value: Value) -> Vec<(String, Value)> {
    match value {
        Value::Object(nested) => nested.into_iter().flat_map(|(name, value)| fields(name, value)).collect(),
        value => vec![(name, value)],
    }
}

fn spelled(flag: &Arg, value: &Value) -> String {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    match value {
        Value::String(text) => {
            let choice =
                flag.get_possible_values().into_iter().find(|choice| letters(choice.get_name()) == letters(text));
            choice.map_or_else(|| text.clone(), |choice| choice.get_name().to_owned())
        }
        Value::Array(items) => {
            let is_size = flag.get_value_names().is_some_and(|names| names[0].contains('x'));
            items.iter().map(|item| spelled(flag, item)).collect::<Vec<_>>().join(if is_size { "x" } else { "," })
        }
        other => other.to_string(),
    }
}
