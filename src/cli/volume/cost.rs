//! `seamscope volume cost`.

use clap::Args;

use super::{VolumeInput, report_each_texture};
use crate::cli::Status;
use crate::cli::print::{self, Output};
use crate::project::source_at;
use crate::support::{Progress, Result, Source, text};
use crate::volume::{self, LayoutCost, VolumeCost};

#[derive(Args, Debug)]
pub struct CostArguments {
    #[command(flatten)]
    input: VolumeInput,
    #[command(flatten)]
    output: Output,
}

impl CostArguments {
    pub fn run(&self, progress: &Progress) -> Result<Status> {
        let files = volume::find_files(&source_at(&self.input.file))?;
        report_each_texture(&files, &self.input.read, &self.input.svt, progress, |file, built| {
            let cost = volume::cost(built, progress)?;
            self.output.print(&print::with_file(file, &cost), || readable(file, &cost))?;
            Ok(Status::Fine)
        })
    }
}

fn readable(file: &Source, cost: &VolumeCost) -> String {
    let mips = cost.mips.iter().enumerate().map(|(mip, cost)| {
        [mip.to_string(), text::bytes(cost.data), text::bytes(cost.border), text::bytes(cost.waste)]
    });
    let structures = cost.structures().map(|structure| [structure.name.to_owned(), text::bytes(structure.bytes)]);
    let tables = [
        print::table(["Mip", "Data", "Border", "Waste"], mips),
        print::table(["Tile", "Format", "Size", "Quantisation", "Density lost"], cost.layouts.iter().map(layout_row)),
        print::table(["Structure", "Size"], structures),
    ];
    format!("{}\n{}\n{}", print::name(file), tables.join("\n"), print::lines(cost.advice()))
}

fn layout_row(layout: &LayoutCost) -> [String; 5] {
    [
        layout.tile.to_string(),
        layout.format.to_string(),
        layout.bytes.map_or_else(|| "past a limit".to_owned(), text::bytes),
        text::percent(layout.quantisation),
        text::percent(layout.density_lost),
    ]
}
