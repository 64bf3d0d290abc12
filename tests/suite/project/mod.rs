//! `seamscope check`, `seamscope.toml`, and the Project panel.

mod audit;
mod baseline;
mod config;
mod reports;
#[cfg(feature = "gpu")]
mod window;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::atlas::scratch::Scratch;
use crate::common::{Ran, seamscope};

/// A red tile and a green one, each 8 texels wide in a cell of its own, with this much of its own colour round it.
fn tiles(padding: u32) -> RgbaImage {
    let cell = 8 + 2 * padding;
    RgbaImage::from_fn(2 * cell, cell, |x, _| if x < cell { [255, 0, 0, 255] } else { [0, 255, 0, 255] }.into())
}

/// With a padding of 0 it bleeds by half from LOD 0. With 12 it is clean to LOD 4.
fn write_atlas(project: &Scratch, stem: &str, padding: u32) {
    let frame = |x: u32| json!({"frame": {"x": x, "y": padding, "w": 8, "h": 8}});
    project.save(&format!("{stem}.png"), &tiles(padding));
    project.write(
        &format!("{stem}.json"),
        json!({"frames": {"a": frame(padding), "b": frame(8 + 3 * padding)}}).to_string(),
    );
}

/// Runs the program in the project's folder.
fn run_in(project: &Scratch, typed: &str) -> Ran {
    Ran::from_command(seamscope().args(typed.split_whitespace()).current_dir(project.path("")))
}

/// Each asset as "verdict kind file", in the report's order.
fn rows(report: &Value) -> Vec<String> {
    let row = |asset: &Value| ["verdict", "kind", "file"].map(|key| asset[key].as_str().unwrap()).join(" ");
    report["assets"].as_array().unwrap().iter().map(row).collect()
}
