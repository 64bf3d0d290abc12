//! What the Spine skeletons beside an atlas say of how its regions are drawn.

use std::collections::BTreeMap;
use std::io::Read;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::atlas::formats::names::without_number;
use crate::atlas::{DescriptionIndex, Frame};
use crate::support::{Source, limits};

/// These add a texel's colour whatever its alpha is.
const BLENDS_THAT_IGNORE_ALPHA: [&str; 2] = ["multiply", "screen"];
/// A skeleton's file starts with this key.
const SKELETON_KEY: &[u8] = b"\"skeleton\"";

#[derive(Deserialize)]
struct Skeleton {
    slots: Vec<SpineSlot>,
    skins: Skins,
}

#[derive(Deserialize)]
struct SpineSlot {
    name: String,
    blend: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Skins {
    Listed(Vec<Skin>),
    /// Before Spine 3.8.
    ByName(BTreeMap<String, Attachments>),
}

#[derive(Deserialize)]
struct Skin {
    #[serde(default)]
    attachments: Attachments,
}

/// By slot, and then by key.
type Attachments = BTreeMap<String, BTreeMap<String, Attachment>>;

#[derive(Deserialize)]
struct Attachment {
    path: Option<String>,
    name: Option<String>,
}

/// Marks the frames that a JSON skeleton beside `atlas` draws so that colour under alpha 0 would show.
pub(crate) fn mark_blended_frames(atlas: &Source, frames: &mut [Frame], index: &DescriptionIndex) {
    let regions = index.blended_regions_beside(atlas);
    for frame in frames {
        // The regions of a sequence have a number after the attachment's name.
        let unnumbered = without_number(&frame.name);
        frame.shows_hidden_colour = regions.contains(&frame.name) || regions.contains(unnumbered);
    }
}

/// The names of such regions in all the skeletons beside an atlas.
pub(crate) fn blended_regions_beside(atlas: &Source) -> FxHashSet<String> {
    let files = atlas.files_around().unwrap_or_default();
    files.iter().filter_map(read_skeleton).flat_map(blended_regions).collect()
}

/// `None` for any file but a skeleton that may have such a blend. Most are ruled out before they are parsed.
fn read_skeleton(file: &Source) -> Option<Skeleton> {
    if file.extension() != "json" || !starts_like_a_skeleton(file) {
        return None;
    }
    let text = file.read_text(limits::METADATA_BYTES).ok()?;
    if !BLENDS_THAT_IGNORE_ALPHA.iter().any(|blend| text.contains(blend)) {
        return None;
    }
    serde_json::from_str(&text).ok()
}

fn starts_like_a_skeleton(file: &Source) -> bool {
    let Ok(reader) = file.open() else { return false };
    let mut start = Vec::new();
    let is_read = reader.take(64).read_to_end(&mut start).is_ok();
    is_read && start.windows(SKELETON_KEY.len()).any(|window| window == SKELETON_KEY)
}

fn blended_regions(skeleton: Skeleton) -> Vec<String> {
    let ignores_alpha =
        |slot: &&SpineSlot| slot.blend.as_deref().is_some_and(|blend| BLENDS_THAT_IGNORE_ALPHA.contains(&blend));
    let slots: FxHashSet<&String> = skeleton.slots.iter().filter(ignores_alpha).map(|slot| &slot.name).collect();
    let skins: Vec<Attachments> = match skeleton.skins {
        Skins::Listed(skins) => skins.into_iter().map(|skin| skin.attachments).collect(),
        Skins::ByName(skins) => skins.into_values().collect(),
    };
    let mut regions = Vec::new();
    for (slot, attachments) in skins.into_iter().flatten() {
        if slots.contains(&slot) {
            regions.extend(attachments.into_iter().map(|(key, stated)| stated.path.or(stated.name).unwrap_or(key)));
        }
    }
    regions
}
