//! `seamscope doctor`.

use clap::Args;

use super::Status;
use super::print::{self, Output};
use super::render::with_gpu;
use crate::render::doctor::{self, DeviceSummary, DoctorReport, PictureCheck, PictureVerdict};
use crate::support::{Result, text};

#[derive(Args, Debug)]
pub struct DoctorArguments {
    #[command(flatten)]
    output: Output,
}

impl DoctorArguments {
    pub(super) fn run(self) -> Result<Status> {
        let ((), gpu) = with_gpu(|| Ok(()))?;
        let diagnosis = doctor::diagnose(&gpu);
        self.output.print(&diagnosis, || readable(&diagnosis))?;
        for picture in &diagnosis.pictures {
            if let PictureVerdict::NotChecked { error } = &picture.verdict {
                // wgpu's errors have many lines, which would come out as escapes.
                let error = error.split_whitespace().collect::<Vec<_>>().join(" ");
                print::to_stderr("error", format_args!("the {} picture: {error}", picture.workspace));
            }
        }
        Ok(status(&diagnosis.pictures))
    }
}

fn status(pictures: &[PictureCheck]) -> Status {
    let statuses = pictures.iter().map(|picture| match picture.verdict {
        PictureVerdict::Matches(_) => Status::Fine,
        PictureVerdict::Differs(_) => Status::FoundFault,
        PictureVerdict::NotChecked { .. } => Status::CouldNotRun,
    });
    statuses.max().unwrap_or(Status::CouldNotRun)
}

fn readable(DoctorReport { device, pictures }: &DoctorReport) -> String {
    let header = ["Picture", "Worst difference", "Allowance", "Wrong pixels", "Verdict"];
    let conclusion = match status(pictures) {
        Status::Fine => "Each picture matches the CPU's answer.",
        Status::FoundFault | Status::CouldNotRun => {
            "This GPU's pictures can't be trusted. Update its driver, or try another backend with WGPU_BACKEND.\n\
             Reports come from the CPU, and still hold. SEAMSCOPE_LOG=info says more."
        }
    };
    let picture_table = print::table(header, pictures.iter().map(picture_row));
    format!("{}\n{picture_table}\n{conclusion}", device_tables(device))
}

fn device_tables(DeviceSummary { adapter, limits, features }: &DeviceSummary) -> String {
    let driver = if adapter.driver.is_empty() { "not stated" } else { &adapter.driver };
    let description = print::lines([
        format!("Adapter  {} ({})", adapter.name, adapter.kind),
        format!("Backend  {}", adapter.backend),
        format!("Driver   {driver}"),
    ]);
    let mut rows = Vec::new();
    for limit in limits {
        rows.push([limit.name.to_owned(), text::count(limit.value), limit.used_for.to_owned()]);
    }
    for feature in features {
        rows.push([feature.name, if feature.value { "yes" } else { "no" }, feature.used_for].map(str::to_owned));
    }
    format!("{description}\n\n{}", print::table(["Limit or feature", "Here", "Used for"], rows))
}

fn picture_row(picture: &PictureCheck) -> [String; 5] {
    let (comparison, verdict) = match &picture.verdict {
        PictureVerdict::Matches(comparison) => (comparison, "matches"),
        PictureVerdict::Differs(comparison) => (comparison, "DIFFERS"),
        PictureVerdict::NotChecked { .. } => return [picture.workspace, "", "", "", "NOT CHECKED"].map(str::to_owned),
    };
    [
        picture.workspace.to_owned(),
        format!("{}/255", comparison.worst_difference),
        format!("{}/255", comparison.allowance),
        format!("{} of {}", text::count(comparison.pixels_wrong), text::count(comparison.pixels_compared)),
        verdict.to_owned(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::doctor::Comparison;

    #[test]
    fn the_worst_picture_decides_the_exit_status() {
        let counts = Comparison { worst_difference: 40, allowance: 8, pixels_compared: 6144, pixels_wrong: 12 };
        let picture = |verdict| PictureCheck { workspace: "atlas", verdict };
        let mut pictures = vec![picture(PictureVerdict::Matches(counts))];
        assert_eq!(status(&pictures), Status::Fine);
        pictures.insert(0, picture(PictureVerdict::Differs(counts)));
        assert_eq!(status(&pictures), Status::FoundFault);
        assert_eq!(picture_row(&pictures[0]), ["atlas", "40/255", "8/255", "12 of 6,144", "DIFFERS"]);
        pictures.insert(1, picture(PictureVerdict::NotChecked { error: String::new() }));
        assert_eq!(status(&pictures), Status::CouldNotRun);
    }
}
