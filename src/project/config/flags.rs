//! Settings as flags, which is the form that a configuration and a command line share.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command};

use crate::atlas::{CheckSettings, ReadSettings};
use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::{SvtSettings, VolumeCheckSettings, VolumeReadSettings};

/// The parsers of all that a configuration can set.
static CONFIGURABLE: LazyLock<[Command; 5]> = LazyLock::new(|| {
    [
        parser::<ReadSettings>(),
        parser::<CheckSettings>(),
        parser::<VolumeReadSettings>(),
        parser::<SvtSettings>(),
        parser::<VolumeCheckSettings>(),
    ]
});

/// One setting.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flag {
    /// Without its dashes.
    pub name: String,
    /// Empty for a switch. `None` takes back what an earlier rule set.
    pub values: Option<Vec<OsString>>,
}

/// Settings in rising rank: of two that can't both hold, the later does.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Flags(pub Vec<Flag>);

fn parser<S: Args>() -> Command {
    let mut parser = S::augment_args(Command::new("settings").no_binary_name(true).disable_help_flag(true));
    parser.build();
    parser
}

fn argument<'a>(parser: &'a Command, name: &str) -> Option<&'a Arg> {
    parser.get_arguments().find(|argument| argument.get_long() == Some(name))
}

/// What a configuration's key stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyKind {
    Switch,
    /// One whose value is true or false.
    Boolean,
    Value,
    Path,
}

impl KeyKind {
    /// `None` for a name that is no setting's.
    pub(super) fn of(name: &str) -> Option<Self> {
        let argument = CONFIGURABLE.iter().find_map(|parser| argument(parser, name))?;
        Some(if !argument.get_action().takes_values() {
            Self::Switch
        } else if argument.get_value_parser().type_id() == TypeId::of::<bool>() {
            Self::Boolean
        } else if argument.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            Self::Path
        } else {
            Self::Value
        })
    }
}

impl Flag {
    /// Why no kind of asset takes this value, if none does.
    pub(super) fn refusal(&self) -> Option<String> {
        let mut refusals = CONFIGURABLE.iter().filter(|parser| argument(parser, &self.name).is_some());
        let first = self.refusal_by(refusals.next()?)?;
        refusals.all(|parser| self.refusal_by(parser).is_some()).then_some(first)
    }

    fn refusal_by(&self, parser: &Command) -> Option<String> {
        let words = self.words(argument(parser, &self.name)?);
        let error = parser.clone().try_get_matches_from(words).err()?;
        // Another key may give what it requires.
        (error.kind() != ErrorKind::MissingRequiredArgument).then(|| first_sentence(&error))
    }

    fn words(&self, argument: &Arg) -> Vec<OsString> {
        let with_value = |value: &OsString| [format!("--{}=", self.name).into(), value.clone()].into_iter().collect();
        match (&self.values, argument.get_action()) {
            (None, _) => Vec::new(),
            (Some(values), ArgAction::Append) => values.iter().map(with_value).collect(),
            (Some(values), action) if action.takes_values() => vec![with_value(&values.join(",".as_ref()))],
            (Some(_), _) => vec![format!("--{}", self.name).into()],
        }
    }
}

impl Flags {
    /// Those of the settings `S` that were typed on a command line.
    pub(crate) fn typed<S: Args>(matches: &ArgMatches) -> Self {
        let typed = |argument: &Arg| {
            let id = argument.get_id().as_str();
            if matches.value_source(id)? != ValueSource::CommandLine {
                return None;
            }
            let values = matches.get_raw(id)?.filter(|_| argument.get_action().takes_values());
            Some(Flag { name: argument.get_long()?.to_owned(), values: Some(values.map(OsString::from).collect()) })
        };
        Self(parser::<S>().get_arguments().filter_map(typed).collect())
    }

    /// From words such as `--max-lod=2`, as a copied command has them. Any other word is passed over.
    #[cfg(feature = "gpu")]
    pub(crate) fn from_words(words: &[String]) -> Self {
        let mut flags: Vec<Flag> = Vec::new();
        for word in words.iter().filter_map(|word| word.strip_prefix("--")) {
            let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value.into())));
            match flags.last_mut().filter(|last| last.name == name) {
                Some(repeated) => repeated.values.get_or_insert_default().extend(value),
                None => flags.push(Flag { name: name.to_owned(), values: Some(Vec::from_iter(value)) }),
            }
        }
        Self(flags)
    }

    /// Whether one of these names is set.
    pub(crate) fn sets_any(&self, names: &[&str]) -> bool {
        let last = |name: &&str| self.0.iter().rfind(|flag| flag.name == *name);
        names.iter().filter_map(last).any(|flag| flag.values.is_some())
    }

    /// The settings `S` that these give. Flags that are meant for another kind of asset are passed over.
    pub(crate) fn parse<S: Args + Default>(&self) -> Result<S> {
        if self.0.is_empty() {
            return Ok(S::default());
        }
        let parser = parser::<S>();
        let mut holding: Vec<(&Arg, &Flag)> = Vec::new();
        for flag in &self.0 {
            let Some(own) = argument(&parser, &flag.name).filter(|_| flag.refusal_by(&parser).is_none()) else {
                continue;
            };
            let is_displaced =
                |other: &Arg| other == own || (flag.values.is_some() && are_exclusive(&parser, own, other));
            holding.retain(|(other, _)| !is_displaced(other));
            holding.push((own, flag));
        }
        let words = holding.into_iter().flat_map(|(argument, flag)| flag.words(argument));
        let parsed = parser.clone().try_get_matches_from(words).and_then(|matches| S::from_arg_matches(&matches));
        parsed.map_err(|error| {
            invalid!("its settings in {} don't go together: {}", super::FILE_NAME, first_sentence(&error))
        })
    }
}

/// Such as `--grid` and `--cells`.
fn are_exclusive(parser: &Command, first: &Arg, second: &Arg) -> bool {
    let has_both =
        |group: &&clap::ArgGroup| [first, second].iter().all(|own| group.get_args().any(|id| id == own.get_id()));
    parser.get_groups().filter(has_both).any(|group| !group.clone().is_multiple())
}

/// Clap's message on one line, without its usage and its advice.
fn first_sentence(error: &clap::Error) -> String {
    let text = error.to_string();
    let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let mut sentence = message.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(choices) = error.get(ContextKind::ValidValue).filter(|_| !sentence.contains("possible values")) {
        sentence += &format!(" (one of {choices})");
    }
    sentence
}
