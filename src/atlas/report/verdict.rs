//! What keeps an atlas from being checked, and so its verdict.

use serde::Serialize;

use super::diagnose::{Finding, Remedy};
use crate::atlas::{Format, Origin, ResolvedSettings, Sheet};
use crate::support::Verdict;

/// Something that the answer depends on, and that isn't known.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unknown {
    /// What isn't known, as a sentence.
    pub cause: String,
    /// How to supply it on the command line.
    pub remedy: String,
    /// The change that supplies it, where Seamscope can make one.
    #[serde(skip)]
    pub change: Option<Remedy>,
}

/// Why the engine's settings aren't known, unless flags stand in for those that decide a verdict.
pub(crate) fn unknown_settings(sheet: &Sheet, settings: &ResolvedSettings) -> Vec<Unknown> {
    if settings.origins.max_lod == Origin::Flag && settings.origins.filter == Origin::Flag {
        return Vec::new();
    }
    let unknown = |cause: &String| Unknown {
        cause: cause.clone(),
        remedy: "Mend the file, or state the settings with --max-lod and --filter.".to_owned(),
        change: None,
    };
    let packed_again = |file: &String| Unknown {
        cause: format!("The engine packs its frames again, by {file}, and doesn't draw this page."),
        remedy: "To check the page all the same, state --max-lod and --filter.".to_owned(),
        change: None,
    };
    let files = &sheet.engine_files;
    files.unreadable.iter().map(unknown).chain(files.packed_again_by.iter().map(packed_again)).collect()
}

/// What the frames leave open. The rest is measured, and can show a fault.
fn open_parts(sheet: &Sheet) -> Vec<Unknown> {
    let mut unknowns = Vec::new();
    if let Some(guess) = sheet.guess_to_confirm() {
        unknowns.push(Unknown {
            cause: format!("No file says where the frames are, so they are a guess: {guess}."),
            remedy: format!(
                "Confirm them with {}, or give the right ones with --grid WxH or --cells CxR.",
                guess.flag()
            ),
            change: Some(Remedy::ConfirmFrames(guess)),
        });
    }
    if sheet.format == Format::Loose {
        unknowns.push(Unknown {
            cause: "These are loose images, which are no atlas yet.".to_owned(),
            remedy: "Pack them.".to_owned(),
            change: Some(Remedy::Repack),
        });
    }
    unknowns.extend(sheet.unmeasured.iter().cloned());
    unknowns
}

/// The verdict, and all that is unknown.
pub(crate) fn judge(sheet: &Sheet, settings: &ResolvedSettings, findings: &[Finding]) -> (Verdict, Vec<Unknown>) {
    let mut unknowns = unknown_settings(sheet, settings);
    // A fault under settings that may be the wrong ones is no fault yet.
    let is_fault = unknowns.is_empty() && findings.iter().any(|finding| finding.fails);
    unknowns.extend(open_parts(sheet));
    let verdict = if is_fault {
        Verdict::Fault
    } else if unknowns.is_empty() {
        Verdict::Clean
    } else {
        Verdict::NotChecked
    };
    (verdict, unknowns)
}
