//! Settings that a project's `seamscope.toml` gives where no flag does.

use clap::{ArgMatches, Args, Command, FromArgMatches, Id};

use crate::atlas::DescriptionIndex;
use crate::project::config::{Configs, Flags};
use crate::support::{InFile, Result, Source};

/// The id of `--no-config`.
pub(super) const NO_CONFIG: &str = "no_config";

/// The settings `S`, which have the same flags here as anywhere, as they hold for each asset.
#[derive(Debug)]
pub struct Configured<S> {
    /// With no configuration.
    as_typed: S,
    /// `None` with `--no-config`.
    typed_flags: Option<Flags>,
    configs: Configs,
}

impl<S: Args + Clone + Default> Configured<S> {
    /// What was typed, over what the asset's configuration says. Fails if that can't be read.
    pub(super) fn for_asset(&self, asset: &Source) -> Result<S> {
        self.for_asset_in(asset, &DescriptionIndex::default())
    }

    /// As [`Self::for_asset`], for one of many that share an index.
    pub(super) fn for_asset_in(&self, asset: &Source, index: &DescriptionIndex) -> Result<S> {
        let Some(typed) = &self.typed_flags else { return Ok(self.as_typed.clone()) };
        let Flags(mut flags) = self.configs.flags_for(asset, index)?;
        if flags.is_empty() {
            return Ok(self.as_typed.clone());
        }
        flags.extend_from_slice(&typed.0);
        Flags(flags).parse().in_file(asset)
    }
}

impl<S: Args> FromArgMatches for Configured<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let passes_over_config = matches!(matches.try_get_one(NO_CONFIG), Ok(Some(true)));
        let typed_flags = (!passes_over_config).then(|| Flags::typed::<S>(matches));
        Ok(Self { as_typed: S::from_arg_matches(matches)?, typed_flags, configs: Configs::default() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl<S: Args> Args for Configured<S> {
    fn group_id() -> Option<Id> {
        S::group_id()
    }

    fn augment_args(command: Command) -> Command {
        let command = S::augment_args(command);
        if command.get_arguments().any(|argument| argument.get_id() == NO_CONFIG) {
            return command;
        }
        let flag = clap::Arg::new(NO_CONFIG).long("no-config").action(clap::ArgAction::SetTrue);
        command.arg(flag.help("Pass over the project's seamscope.toml"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
