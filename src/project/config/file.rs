//! Reading one `seamscope.toml`.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::flags::{Flag, Flags, KeyKind};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source, limits};

/// The array of tables whose settings hold for some assets.
pub(super) const RULES_KEY: &str = "assets";
/// In such a table, the globs of those assets.
pub(super) const FILES_KEY: &str = "files";
const IGNORE_KEY: &str = "ignore";

#[derive(Debug)]
pub(super) struct ConfigFile {
    /// Globs and paths count from here.
    folder: PathBuf,
    ignored: GlobSet,
    /// The settings for every asset.
    common: Vec<Flag>,
    pub rules: Vec<Rule>,
}

/// Settings for the assets that some globs match.
#[derive(Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only the window saves rules"))]
pub(super) struct Rule {
    /// As they are written.
    pub globs: Vec<String>,
    matcher: GlobSet,
    flags: Vec<Flag>,
    /// From its header to the end of its last value.
    pub span: Range<usize>,
}

impl ConfigFile {
    /// `path` is absolute, with no links.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = Source::from(path).read_text(limits::METADATA_BYTES)?;
        Self::parse(&text, path.parent().unwrap_or(path)).in_file(path.display())
    }

    pub(super) fn parse(text: &str, folder: &Path) -> Result<Self> {
        let reader = Reader { text, folder };
        let table =
            DeTable::parse(text).map_err(|error| reader.error(error.span().unwrap_or_default(), error.message()))?;
        let mut config =
            Self { folder: folder.to_owned(), ignored: GlobSet::empty(), common: Vec::new(), rules: Vec::new() };
        for (key, value) in table.get_ref() {
            match (key.get_ref().as_ref(), value.get_ref()) {
                (IGNORE_KEY, _) => config.ignored = reader.matcher(&reader.texts(value)?, value)?,
                (RULES_KEY, DeValue::Array(rules)) => {
                    config.rules = rules.iter().map(|rule| reader.rule(rule)).collect::<Result<_>>()?;
                }
                (RULES_KEY, _) => return Err(reader.error(key.span(), format!("start each rule with [[{RULES_KEY}]]"))),
                (name, _) => config.common.push(reader.flag(name, key.span(), value)?),
            }
        }
        Ok(config)
    }

    /// The common settings, and then those of each rule that matches any of these paths.
    pub(super) fn flags_for(&self, paths: &[PathBuf]) -> Flags {
        let relative: Vec<&Path> = paths.iter().filter_map(|path| path.strip_prefix(&self.folder).ok()).collect();
        let matching = self.rules.iter().filter(|rule| relative.iter().any(|path| rule.matcher.is_match(path)));
        Flags(self.common.iter().chain(matching.flat_map(|rule| &rule.flags)).cloned().collect())
    }

    pub(super) fn ignores(&self, path: &Path) -> bool {
        path.strip_prefix(&self.folder).is_ok_and(|path| self.ignored.is_match(path))
    }
}

struct Reader<'a> {
    text: &'a str,
    folder: &'a Path,
}

impl Reader<'_> {
    fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        let line = 1 + self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count();
        invalid!("line {line}: {message}")
    }

    fn rule(&self, rule: &Spanned<DeValue<'_>>) -> Result<Rule> {
        let no_files =
            || self.error(rule.span(), format!("each [[{RULES_KEY}]] needs {FILES_KEY}, a glob or a list of them"));
        let table = rule.get_ref().as_table().ok_or_else(no_files)?;
        let mut flags = Vec::new();
        for (key, value) in table.iter().filter(|(key, _)| key.get_ref() != FILES_KEY) {
            flags.push(self.flag(key.get_ref(), key.span(), value)?);
        }
        let files = table.get(FILES_KEY).ok_or_else(no_files)?;
        let globs = self.texts(files)?;
        let end = table.values().map(|value| value.span().end).fold(rule.span().end, usize::max);
        Ok(Rule { matcher: self.matcher(&globs, files)?, globs, flags, span: rule.span().start..end })
    }

    fn flag(&self, name: &str, span: Range<usize>, value: &Spanned<DeValue<'_>>) -> Result<Flag> {
        let unknown =
            || self.error(span.clone(), format!("unknown key {name:?}; keys are the names of flags, such as max-lod"));
        let kind = KeyKind::of(name).ok_or_else(unknown)?;
        let as_given =
            |text: String| if kind == KeyKind::Path { self.folder.join(text).into() } else { OsString::from(text) };
        let values = match (kind, value.get_ref()) {
            (KeyKind::Switch, DeValue::Boolean(is_on)) => is_on.then(Vec::new),
            (KeyKind::Switch, _) => return Err(self.error(span, format!("{name} must be true or false"))),
            (KeyKind::Value | KeyKind::Path, DeValue::Boolean(false)) => None,
            _ => Some(self.texts(value)?.into_iter().map(as_given).collect()),
        };
        let flag = Flag { name: name.to_owned(), values };
        flag.refusal().map_or(Ok(flag), |refusal| Err(self.error(span, refusal)))
    }

    /// One value or a list of them, each as it would be typed.
    fn texts(&self, value: &Spanned<DeValue<'_>>) -> Result<Vec<String>> {
        let text = |value: &Spanned<DeValue<'_>>| match value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Float(number) => Ok(number.to_string()),
            DeValue::Boolean(is_on) => Ok(is_on.to_string()),
            other => Err(self.error(value.span(), format!("expected text or a number, not this {}", other.type_str()))),
        };
        match value.get_ref() {
            DeValue::Array(items) => items.iter().map(text).collect(),
            _ => Ok(vec![text(value)?]),
        }
    }

    /// As in a `.gitignore`: a glob with no slash matches at any depth, and one that matches a folder takes all in it.
    fn matcher(&self, globs: &[String], value: &Spanned<DeValue<'_>>) -> Result<GlobSet> {
        let mut matcher = GlobSetBuilder::new();
        for glob in globs {
            let glob = glob.trim_end_matches('/');
            let rooted = if glob.contains('/') {
                glob.trim_start_matches("./").trim_start_matches('/').to_owned()
            } else {
                format!("**/{glob}")
            };
            for pattern in [format!("{rooted}/**"), rooted] {
                let glob = GlobBuilder::new(&pattern).case_insensitive(true).literal_separator(true).build();
                matcher.add(glob.map_err(|error| self.error(value.span(), error))?);
            }
        }
        matcher.build().map_err(|error| self.error(value.span(), error))
    }
}
