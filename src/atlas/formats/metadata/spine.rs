//! What the Spine skeletons beside an atlas say of how its regions are drawn.

use std::collections::BTreeMap;
use std::io::Read;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::atlas::Frame;
use crate::support::{Source, limits};

/// These add a texel's colour whatever its alpha is.
const BLENDS_THAT_IGNORE_ALPHA: [&str; 2] = ["multiply", "screen"];
/// A skeleton's file starts with this key.
const SKELETON_KEY: &[u8] = b"\"skeleton\"";

#[derive(Deserialize)]
struct Skeleton {
    slots: Vec<Slot>,
    skins: Skins,
}

#[derive(Deserialize)]
struct Slot {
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
pub fn mark_blended_frames(atlas: &Source, frames: &mut [Frame]) {
    let files = atlas.files_around().unwrap_or_default();
    let regions: FxHashSet<String> = files.iter().filter_map(read_skeleton).flat_map(blended_regions).collect();
    for frame in frames {
        // The regions of a sequence have a number after the attachment's name.
        let unnumbered = frame.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        frame.shows_hidden_colour = regions.contains(&frame.name) || regions.contains(unnumbered);
    }
}

fn read_skeleton(file: &Source) -> Option<Skeleton> {
    let mut start = Vec::new();
    Some(file).filter(|file| file.extension() == "json")?.open().ok()?.take(64).read_to_end(&mut start).ok()?;
    start.windows(SKELETON_KEY.len()).find(|window| *window == SKELETON_KEY)?;
    let text = file.read_text(limits::METADATA_BYTES).ok()?;
    BLENDS_THAT_IGNORE_ALPHA.iter().find(|blend| text.contains(**blend))?;
    serde_json::from_str(&text).ok()
}

fn blended_regions(skeleton: Skeleton) -> Vec<String> {
    let ignores_alpha =
        |slot: &&Slot| slot.blend.as_deref().is_some_and(|blend| BLENDS_THAT_IGNORE_ALPHA.contains(&blend));
    let slots: FxHashSet<&String> = skeleton.slots.iter().filter(ignores_alpha).map(|slot| &slot.name).collect();
    let skins: Vec<Attachments> = match skeleton.skins {
        Skins::Listed(skins) => skins.into_iter().map(|skin| skin.attachments).collect(),
        Skins::ByName(skins) => skins.into_values().collect(),
    };
    let attachments = skins.into_iter().flatten().filter(|(slot, _)| slots.contains(slot)).flat_map(|(_, all)| all);
    attachments.map(|(key, attachment)| attachment.path.or(attachment.name).unwrap_or(key)).collect()
}
