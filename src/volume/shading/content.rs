//! What a picture of a volume shows, as the user sets it or else as the data suggests.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::histogram::Histogram;
use super::quantity::Quantity;
use super::window::{ValueWindow, fills_its_box};
use crate::support::Result;
use crate::support::error::invalid;
#[cfg(feature = "cli")]
use crate::support::settings::parse;
use crate::volume::grid::bounds::Bounds;
use crate::volume::stages::BuiltSvt;

/// The `--emission` that turns the glow off.
pub(crate) const NO_EMISSION: &str = "none";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct LookSettings {
    /// The channel to draw. A vector is drawn by its length, in the colour of its direction [default: the first with data]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANNEL"))]
    pub channel: Option<String>,

    /// How the channel is drawn [default: as a surface for level sets and scans, else as smoke]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub style: Option<LookStyle>,

    /// The values at which smoke is clear and at its densest. A surface lies at the first [default: fitted to the data]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FROM,TO", allow_hyphen_values = true, value_parser = parse::numbers::<f32, 2>))]
    pub window: Option<[f32; 2]>,

    /// The channel to show as fire, or "none" [default: one named like flames or temperature]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANNEL"))]
    pub emission: Option<String>,

    /// The values at which fire starts to glow and at which it is white [default: so that the hottest parts in sight are yellow]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FROM,TO", allow_hyphen_values = true, value_parser = parse::numbers::<f32, 2>))]
    pub fire_window: Option<[f32; 2]>,

    /// Which world axis points up [default: z for EmberGen and Blender files and for medical scans, else y]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub up: Option<UpAxis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum UpAxis {
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LookStyle {
    /// The denser, the farther a value lies into the window
    Smoke,
    /// Solid from where the window starts
    Surface,
}

#[derive(Clone, Debug)]
pub(crate) struct Content {
    pub quantity: Quantity,
    pub style: LookStyle,
    pub window: ValueWindow,
    pub values: Arc<Histogram>,
    pub fire: Option<Fire>,
}

/// A channel that glows.
#[derive(Clone, Debug)]
pub(crate) struct Fire {
    pub channel: usize,
    pub window: ValueWindow,
    pub values: Arc<Histogram>,
}

impl Content {
    /// `data` is counted from the SVT's origin. Fails for a channel that the texture lacks, or a window of no width.
    pub(super) fn chosen(built: &BuiltSvt, settings: &LookSettings, data: Bounds) -> Result<Self> {
        let channels = &built.mips.channels;
        let quantity = match &settings.channel {
            Some(label) => Quantity::named(channels, label)?,
            None => Quantity::leading(channels),
        };
        let values = Histogram::measure(&built.mips, quantity, data);
        let solid = solid_window(built, quantity, &values);
        let style = settings.style.unwrap_or(if solid.is_some() { LookStyle::Surface } else { LookStyle::Smoke });
        let mut window = match (settings.window, solid) {
            (Some(ends), _) => given_window(ends)?,
            (None, Some(solid)) => solid,
            (None, None) if style == LookStyle::Smoke => ValueWindow::for_smoke(&values),
            (None, None) => ValueWindow::new(values.percentile(0.25), ValueWindow::for_smoke(&values).to),
        };
        window.is_two_sided = solid.is_none() && style == LookStyle::Smoke && window.from == values.background;

        let glowing = match settings.emission.as_deref() {
            Some(NO_EMISSION) => None,
            Some(label) => Some(Quantity::named(channels, label)?.channels()[0]),
            None => Quantity::glowing(channels).filter(|_| !quantity.is_vector()),
        };
        let fire = |channel: usize| {
            let values = Histogram::measure(&built.mips, Quantity::Channel(channel), data);
            let window = settings.fire_window.map_or_else(|| Ok(ValueWindow::for_fire(&values)), given_window);
            window.map(|window| Fire { channel, window, values: Arc::new(values) })
        };
        let fire = glowing.filter(|_| style == LookStyle::Smoke).map(fire).transpose()?;
        Ok(Self { quantity, style, window, values: Arc::new(values), fire })
    }

    /// From 0 to 1. Inside a surface it is 1.
    pub(crate) fn density(&self, value: f32) -> f32 {
        let density = self.window.density(value);
        if self.style == LookStyle::Surface { f32::from(density > 0.0) } else { density }
    }

    /// Whether the background lies inside a window, as water does in a CT scan. Empty pages are then drawn too.
    pub(crate) fn shows_background(&self) -> bool {
        let glows = self.fire.as_ref().is_some_and(|fire| fire.window.density(fire.values.background) > 0.0);
        glows || self.density(self.values.background) > 0.0
    }
}

impl Fire {
    /// Widens or narrows the window until the hottest parts in sight, which are at `brightest` of it, come out yellow.
    pub(super) fn expose_for(&mut self, brightest: Option<f32>) {
        const YELLOW: f32 = 0.34;
        let factor = brightest.map_or(1.0, |brightest| (brightest / YELLOW).max(0.8));
        self.window = ValueWindow::new(self.window.from, self.window.from + factor * self.window.width());
    }
}

/// For a level set or a scan, the window that starts at its surface.
fn solid_window(built: &BuiltSvt, quantity: Quantity, values: &Histogram) -> Option<ValueWindow> {
    let Quantity::Channel(channel) = quantity else { return None };
    // Some programs leave out a level set's class. Its background is still the edge of its band.
    let is_band = values.range[0] < 0.0 && values.range[1] == values.background && values.background > 0.0;
    if built.mips.channels.source(channel).grid.is_level_set || is_band {
        return Some(ValueWindow::for_distances(values));
    }
    // A solid cloud in a VDB has two kinds of value too, but it is still a cloud.
    let file = &built.volume.file;
    let is_as_scans_are = file.is_folder() || ["nrrd", "nhdr", "raw"].contains(&file.extension().as_str());
    let may_be_scan = !built.is_imported() && (is_as_scans_are || fills_its_box(values));
    may_be_scan.then(|| ValueWindow::for_scan(values)).flatten()
}

fn given_window([from, to]: [f32; 2]) -> Result<ValueWindow> {
    if (to - from).is_normal() {
        Ok(ValueWindow::new(from, to))
    } else {
        Err(invalid!("a window needs two different values, but this one is from {from} to {to}"))
    }
}
