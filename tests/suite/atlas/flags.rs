//! Settings, written as on the command line. They are read through serde, so that no test needs clap for them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The default settings, but for flags such as `--max-lod 2 --tight`.
#[track_caller]
pub fn flags<Settings: Default + Serialize + DeserializeOwned>(typed: &str) -> Settings {
    let mut fields = serde_json::to_value(Settings::default()).unwrap();
    for flag in typed.split("--").skip(1).map(str::trim) {
        let (name, word) = flag.split_once(' ').unwrap_or((flag, "true"));
        let name = name.replace('-', "_");
        assert!(fields.get(&name).is_some(), "no setting is called {name}");
        let with_value = |value: Value| {
            let mut changed = fields.clone();
            changed[&name] = value;
            changed
        };
        let mut candidates = readings(word).into_iter().map(with_value);
        let fitting = candidates.find(|changed| Settings::deserialize(changed).is_ok());
        fields = fitting.unwrap_or_else(|| panic!("{name} can't be {word}"));
    }
    serde_json::from_value(fields).unwrap()
}

/// What a word may stand for: a number or a truth, a name in either case, a list of one, or a size.
fn readings(word: &str) -> [Value; 5] {
    let literal = serde_json::from_str(word).unwrap_or_else(|_| json!(word));
    let capitalised = word[..1].to_uppercase() + &word[1..];
    let size = serde_json::from_str(&format!("[{}]", word.replace('x', ","))).unwrap_or_else(|_| json!(word));
    [literal, json!(word), json!(capitalised), json!([word]), size]
}
