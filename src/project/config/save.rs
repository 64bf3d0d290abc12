//! Writing one asset's settings into its project's configuration.

use std::path::{Path, PathBuf};

use toml::Value;

use super::file::{ConfigFile, FILES_KEY, RULES_KEY};
use super::flags::{Flag, Flags, KeyKind};
use super::{FILE_NAME, paths_of};
use crate::atlas::DescriptionIndex;
use crate::project::root;
use crate::support::error::invalid;
use crate::support::source::text_file::TextFile;
use crate::support::{InFile, Result, Source, limits, output};

/// Gives an asset a rule of its own that sets just `flags`, in place of any that was saved before. All else in the
/// file stays as it is. Returns the file, which is made at the top of the project if there is none.
pub(crate) fn save(asset: &Source, flags: &Flags) -> Result<PathBuf> {
    let path =
        asset.real_path().ok_or_else(|| invalid!("A sample belongs to no project, so it has no settings to save."))?;
    let folder = root::around(path.parent().unwrap_or(&path));
    let config_path = folder.join(FILE_NAME);
    let bytes =
        if config_path.exists() { Source::from(&config_path).read_bytes(limits::METADATA_BYTES)? } else { Vec::new() };
    let file = TextFile::decode(&bytes, None).in_file(config_path.display())?;

    let glob = format!("/{}", globset::escape(&root::relative(&folder, &path)));
    let old = ConfigFile::parse(&file.text, &folder).in_file(config_path.display())?;
    let mut text = file.text.clone();
    for rule in old.rules.iter().rev().filter(|rule| rule.globs == [glob.as_str()]) {
        text.replace_range(rule.span.clone(), "");
    }

    // What wider rules set, and the user has since turned off, has to be taken back.
    let mut own: Vec<Flag> = flags.0.iter().filter(|flag| KeyKind::of(&flag.name).is_some()).cloned().collect();
    let inherited = ConfigFile::parse(&text, &folder)?.flags_for(&paths_of(asset, &DescriptionIndex::default()));
    for flag in &inherited.0 {
        if own.iter().all(|other| other.name != flag.name) {
            own.push(Flag { name: flag.name.clone(), values: None });
        }
    }

    let mut lines = vec![format!("[[{RULES_KEY}]]"), format!("{FILES_KEY} = {}", Value::from(glob))];
    lines.extend(own.iter().map(|flag| format!("{} = {}", flag.name, value_of(flag, &folder))));
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let before = text.trim_end();
    let gap = if before.is_empty() { String::new() } else { line_end.repeat(2) };
    let text = format!("{before}{gap}{}{line_end}", lines.join(line_end));
    // A file that lists its rules inline can't take one with a header.
    ConfigFile::parse(&text, &folder).in_file(config_path.display())?;
    output::write_atomically(&config_path, &[], |out| out.write_all(&file.encode(&text)))?;
    Ok(config_path)
}

fn value_of(flag: &Flag, folder: &Path) -> Value {
    let single = |value: &std::ffi::OsString| {
        if KeyKind::of(&flag.name) == Some(KeyKind::Path) {
            return Value::from(root::relative(folder, value.as_ref()));
        }
        let text = value.to_string_lossy();
        let is_number = |value: &Value| value.is_integer() || value.is_float();
        text.parse().ok().filter(is_number).unwrap_or_else(|| Value::from(text.into_owned()))
    };
    match flag.values.as_deref() {
        None => Value::from(false),
        Some([]) => Value::from(true),
        Some([value]) => single(value),
        Some(values) => Value::Array(values.iter().map(single).collect()),
    }
}
