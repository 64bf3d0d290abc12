//! Which cullers a study runs.

use glam::UVec2;
use serde::Serialize;
use strum::VariantArray;

use crate::support::limits::IMAGE_SIDE;
use crate::world::{CullMethod, CullSettings, OutlineSettings, Shrink};

/// A culler with its settings, or the lists of a recording.
#[derive(Clone, Debug, Serialize)]
pub struct Contender {
    /// For people, such as "Outline, buffer 512x256".
    pub name: String,
    /// Whether it is the recorded lists. Only the distance of its settings counts then.
    #[serde(rename = "recorded")]
    pub is_recorded: bool,
    /// How it culls.
    pub settings: CullSettings,
}

impl Contender {
    /// The outline's variants each change one thing of the settings given.
    pub(super) fn all(given: &CullSettings, has_lists: bool) -> Vec<Self> {
        let mut all = Vec::new();
        if has_lists {
            all.push(Self { name: "Recorded".to_owned(), is_recorded: true, settings: *given });
        }
        for &method in CullMethod::VARIANTS {
            all.push(Self {
                name: method.to_string(),
                is_recorded: false,
                settings: CullSettings { method, ..*given },
            });
        }
        for (change, outline) in variants(given.outline).into_iter().filter(|(_, outline)| *outline != given.outline) {
            let settings = CullSettings { method: CullMethod::Outline, outline, ..*given };
            all.push(Self { name: format!("Outline, {change}"), is_recorded: false, settings });
        }
        all
    }
}

fn variants(given: OutlineSettings) -> Vec<(String, OutlineSettings)> {
    let buffer = |size: UVec2| {
        let buffer = size.clamp(UVec2::ONE, UVec2::splat(IMAGE_SIDE.most as u32));
        (format!("buffer {}x{}", buffer.x, buffer.y), OutlineSettings { buffer, ..given })
    };
    let reach = |name: &str, scale: fn(u32) -> u32| {
        let radius_1 = scale(given.radius_1).min(*OutlineSettings::BLOCK_RADII.end());
        let [radius_2, radius_4] =
            [given.radius_2, given.radius_4].map(|radius| scale(radius).min(*OutlineSettings::SECTION_RADII.end()));
        (name.to_owned(), OutlineSettings { radius_1, radius_2, radius_4, ..given })
    };
    let shrink = |name: &str, shrink| (name.to_owned(), OutlineSettings { shrink, ..given });
    vec![
        buffer(given.buffer / 2),
        buffer(given.buffer * 2),
        reach("half the reach", |radius| radius / 2),
        reach("twice the reach", |radius| radius * 2),
        shrink("exact shrink", Shrink::Exact),
        shrink("published shrink", Shrink::Published),
        shrink("no shrink", Shrink::None),
    ]
}
