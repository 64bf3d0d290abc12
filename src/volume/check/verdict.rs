//! What a volume's check comes to, and the sentences that stand beside that.

use super::{SeamCause, VolumeCheckSettings, VolumeFinding, VolumeFindingKind, VolumeReport, findings};
use crate::support::{Verdict, text};
use crate::volume::stages::BuiltSvt;

const SHADER_FAULTS: &str = "If you still see a seam, it is in the shader. Try these faults until the picture matches \
    yours: a half-texel offset, coordinates in f16, steps that restart in each brick, and a sampler that clamps.";

impl VolumeReport {
    /// Sets the verdict and the summary from the findings. `has_source` is whether a reference was given.
    pub(super) fn conclude(&mut self, built: &BuiltSvt, has_source: bool, settings: &VolumeCheckSettings) {
        if let Some(misfit) = self.misfit(built) {
            // Whatever was found under the wrong description is not to be believed.
            self.findings = vec![misfit];
            self.verdict = Verdict::NotChecked;
            self.summary = vec!["Nothing can be said of the bricks until the description fits them.".to_owned()];
            return;
        }
        let mut unchecked = unchecked_parts(built);
        if settings.budget.is_some() && !self.size.is_whole() {
            unchecked.push("A grid that is left out is past a limit, so the budget wasn't checked.".to_owned());
        }
        let has_fault = self.findings.iter().any(|finding| finding.fails);
        unchecked.extend(doubt_of_borderless(built).filter(|_| !has_source && !has_fault));
        self.verdict = if has_fault {
            Verdict::Fault
        } else if unchecked.is_empty() {
            Verdict::Clean
        } else {
            Verdict::NotChecked
        };
        self.summary = unchecked;
        self.summary.push(self.what_was_compared(built, has_source));
        self.assumed
            .extend(built.stated_format().map(|format| format!("It is stored as {format}, which it was fitted for.")));
        self.summary.extend_from_slice(&self.assumed);
        if let Some(bricks) = &built.volume.bricks {
            self.summary.extend(bricks.dump.description.layout().assumption().map(str::to_owned));
            self.summary.extend((self.verdict == Verdict::Clean).then(|| SHADER_FAULTS.to_owned()));
        }
    }

    fn misfit(&self, built: &BuiltSvt) -> Option<VolumeFinding> {
        use SeamCause::{BadEntry, SharedSlot, StaleBorder, Unexplained};
        let bricks = built.volume.bricks.as_ref()?;
        // A few flat tiles fit many layouts, but with a sampler only the right one leaves data and not one seam.
        if built.svt.filter.is_hardware() && self.measurement.seams.is_empty() && !built.mips.data().is_empty() {
            return None;
        }
        // Noise joins under no layout, but a bug that fills its borders by a rule is still that bug.
        let is_vague = |finding: &VolumeFinding| {
            matches!(finding.kind, VolumeFindingKind::Seam(Unexplained | StaleBorder | BadEntry | SharedSlot))
        };
        let has_no_proof = !built.svt.filter.is_hardware() || self.findings.iter().any(is_vague);
        let is_misfit = bricks.fit.better.is_some() || (bricks.fit.joins_nothing && has_no_proof);
        is_misfit.then(|| findings::from_misfit(&bricks.dump.description.layout(), bricks.fit.better.as_ref()))
    }

    fn what_was_compared(&self, built: &BuiltSvt, has_source: bool) -> String {
        let pages = text::counted(self.measurement.pages_checked, "page");
        let mips = text::counted(built.mip_count() as usize, "mip");
        match (built.is_imported() && !has_source, built.svt.filter.is_hardware()) {
            (false, _) => format!("Every sample in {pages} over {mips} was compared with the source volume."),
            (true, true) => format!("Every sample in {pages} over {mips} was compared with the neighbouring tiles."),
            (true, false) => format!(
                "The faces of {pages} were searched for jumps. Only the source volume would show a small error."
            ),
        }
    }
}

/// With no border, neither a bug nor a wrong description leaves a wrong copy to give it away.
fn doubt_of_borderless(built: &BuiltSvt) -> Option<String> {
    let bricks = built.volume.bricks.as_ref().filter(|_| !built.svt.filter.is_hardware())?;
    let Some(rival) = bricks.fit.rival.map(|rival| rival.tile_words()) else {
        let words = "Values change more at the tiles' faces than inside them, which may be a bug or the volume's own \
            shape. Give the source volume to compare with.";
        return bricks.fit.do_faces_stand_out.then(|| words.to_owned());
    };
    let described = bricks.dump.description.layout().tile_words();
    Some(format!(
        "The textures fit {rival}, whose borders would then be wrong, about as well as {described}. \
         If that is what your engine has, correct svt.json. If not, give the source volume to compare with."
    ))
}

fn unchecked_parts(built: &BuiltSvt) -> Vec<String> {
    let damaged = built.volume.contents.skipped.iter().filter(|grid| grid.damaged);
    let mut parts: Vec<String> = damaged
        .map(|grid| format!("Grid {:?} is damaged, and wasn't checked. Write the file again.", grid.name))
        .collect();
    if built.halvings > 0 {
        let finest = built.halvings;
        parts.push(format!(
            "The volume is past a limit, so mips finer than {finest} weren't checked. Check a region of it."
        ));
    }
    parts
}
