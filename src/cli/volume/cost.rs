//! `seamscope volume cost`.

use clap::Args;

use super::VolumeInput;
use super::reporting::{FileReport, SequenceOutput, TextureCommand};
use crate::cli::{Status, print};
use crate::project::source_at;
use crate::support::{Progress, Result, Source, text};
use crate::volume::{self, BuiltSvt, LayoutCost, SequenceReport, VolumeCost};

#[derive(Args, Debug)]
pub struct CostArguments {
    #[command(flatten)]
    input: VolumeInput,
    #[command(flatten)]
    output: SequenceOutput,
}

impl CostArguments {
    pub fn run(&self, progress: &Progress) -> Result<Status> {
        let files = volume::find_files(&source_at(&self.input.file))?;
        self.output.run(self, &files, &self.input.read, &self.input.svt, progress)
    }
}

impl TextureCommand for CostArguments {
    fn report(&self, file: &Source, built: &BuiltSvt, to: FileReport<'_>, progress: &Progress) -> Result<Status> {
        let cost = volume::cost(built, progress)?;
        to.print(&print::with_file(file, &cost), || readable(file, &cost))?;
        if let Some(tally) = to.tally {
            tally.add_cost(file, &cost);
        }
        Ok(Status::Fine)
    }

    fn conclusion(sequence: &SequenceReport) -> String {
        let table = layout_table(&sequence.layouts);
        format!("\nEach layout in its worst frame:\n{table}\n{}", print::lines(sequence.recommendation()))
    }
}

fn readable(file: &Source, cost: &VolumeCost) -> String {
    let mips = cost.mips.iter().enumerate().map(|(mip, cost)| {
        [mip.to_string(), text::bytes(cost.data), text::bytes(cost.border), text::bytes(cost.waste)]
    });
    let structures = cost.structures().map(|structure| [structure.name.to_owned(), text::bytes(structure.bytes)]);
    let tables = [
        print::table(["Mip", "Data", "Border", "Waste"], mips),
        layout_table(&cost.layouts),
        print::table(["Structure", "Size"], structures),
    ];
    format!("{}\n{}\n{}", print::name(file), tables.join("\n"), print::lines(cost.advice()))
}

fn layout_table(layouts: &[LayoutCost]) -> String {
    let row = |layout: &LayoutCost| {
        [
            layout.tile.to_string(),
            layout.border.to_string(),
            layout.format.to_string(),
            layout.bytes.map_or_else(|| "past a limit".to_owned(), text::bytes),
            text::percent(layout.quantisation),
            text::percent(layout.density_lost),
        ]
    };
    print::table(["Tile", "Border", "Format", "On the GPU", "Quantisation", "Density lost"], layouts.iter().map(row))
}
