//! `seamscope volume describe`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::Status;
use crate::cli::print::{self, Output};
use crate::project::source_at;
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::{InFile, Progress, Result, Source, text};
use crate::volume::{self, DescribeSettings, DescribedBricks, LayoutReading};

#[derive(Args, Debug)]
pub struct DescribeArguments {
    /// The page table, as a DDS or KTX2 file with all its slices
    table: PathBuf,
    /// The tile atlas, 3D or 2D
    atlas: PathBuf,
    /// The texture with a range for each brick, if there is one
    ranges: Option<PathBuf>,
    /// Write the description here, such as svt.json
    #[arg(short = 'o', long = "output", value_name = "JSON")]
    description: Option<PathBuf>,
    /// Write this runner-up, counted from 1, and not the best layout
    #[arg(long, value_name = "N", requires = "description")]
    runner_up: Option<usize>,
    /// Replace a file that is already there
    #[arg(long, requires = "description")]
    force: bool,
    #[command(flatten)]
    settings: DescribeSettings,
    #[command(flatten)]
    output: Output,
}

impl DescribeArguments {
    pub fn run(&self, progress: &Progress) -> Result<Status> {
        let paths = [&self.table, &self.atlas].into_iter().chain(&self.ranges);
        let textures: Vec<Source> = paths.map(|path| source_at(path)).collect();
        if let Some(path) = &self.description {
            output::check_file(path, FileKind::Json, &textures)?;
        }
        let found = volume::describe_bricks(&textures, &self.settings, progress)?;
        if let Some(path) = &self.description {
            let chosen = self.chosen(&found)?;
            if !self.force && chosen.would_replace_another(path)? {
                let refusal = invalid!("it is already there, and says something else; give --force to replace it");
                return Err(refusal).in_file(path.display());
            }
            chosen.write(path)?;
        }
        self.output.print(&found, || self.readable(&found))?;
        Ok(Status::Fine)
    }

    fn chosen<'a>(&self, found: &'a DescribedBricks) -> Result<&'a LayoutReading> {
        let Some(number) = self.runner_up else { return Ok(&found.best) };
        let runner_up = number.checked_sub(1).and_then(|index| found.runners_up.get(index));
        runner_up.ok_or_else(|| invalid!("there is no runner-up {number}: they go up to {}", found.runners_up.len()))
    }

    fn readable(&self, found: &DescribedBricks) -> String {
        let mut rows = found.facts.iter().map(|(name, words)| [*name, words]);
        let mut readable = print::table(rows.next().unwrap_or_default(), rows);
        let score = text::percent(found.best.score);
        readable += &format!("\n{} (score {score}): {}\n", found.confidence, found.evidence);
        for assumption in &found.assumed {
            readable += &format!("{assumption}\n");
        }
        if !found.runners_up.is_empty() {
            let row = |(number, other): (usize, &LayoutReading)| {
                [number.to_string(), text::percent(other.score), other.summary.clone()]
            };
            readable +=
                &format!("\n{}", print::table(["Runner-up", "Score", "Layout"], (1..).zip(&found.runners_up).map(row)));
        }
        match &self.description {
            Some(path) => {
                format!("{readable}\nWrote {}, which `seamscope volume check` takes.", print::name(path.display()))
            }
            None => format!("{readable}\nGive -o svt.json to write it, for `seamscope volume check`."),
        }
    }
}
