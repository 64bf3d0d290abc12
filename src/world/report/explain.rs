//! Why one section of a view is drawn or hidden.

use glam::{DVec3, UVec2};

use super::pick::{self, Hit};
use super::truth::VisibleSections;
use crate::support::text;
use crate::world::cull::{CullMethod, CulledView, Witness, outline};
use crate::world::store::built_section::BuiltSection;
use crate::world::{Block, ColumnPos, SectionPos};

/// What became of a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Fate {
    /// The culler passed it.
    Drawn,
    /// Drawn, though no ray reaches it.
    #[strum(to_string = "Drawn needlessly")]
    Needless,
    /// The culler found it hidden.
    Occluded,
    /// Culled, though a ray reaches it.
    #[strum(to_string = "Wrongly culled")]
    Wrong,
    /// Its bounds miss the frustum.
    #[strum(to_string = "Outside the frustum")]
    Outside,
    /// It has no visible face, or lies beyond the render distance.
    #[strum(to_string = "Nothing to draw")]
    Empty,
}

impl Fate {
    /// What becomes of a candidate. Without the truth, it is taken to be right.
    fn of_candidate(is_drawn: bool, is_visible: Option<bool>) -> Self {
        match (is_drawn, is_visible) {
            (true, Some(false)) => Self::Needless,
            (true, _) => Self::Drawn,
            (false, Some(true)) => Self::Wrong,
            (false, _) => Self::Occluded,
        }
    }
}

/// Why a section is drawn or hidden.
#[derive(Debug)]
pub struct SectionExplanation {
    /// What became of it.
    pub fate: Fate,
    /// Why, in sentences.
    pub reason: String,

    /// For a hidden section, the first opaque block on the way to its middle.
    pub cover: Option<Hit>,
}

impl SectionExplanation {
    pub(crate) fn new(culled: &CulledView, position: SectionPos, visible: Option<&VisibleSections>) -> Self {
        let plain = |fate, reason: &str| Self { fate, reason: reason.to_owned(), cover: None };
        let eye = culled.camera.eye;
        let is_drawn = culled.drawn.contains(&position);
        if position.column().distance(ColumnPos::containing(eye)) > culled.settings.distance {
            return plain(Fate::Empty, "It lies beyond the render distance.");
        }
        let Some(built) = culled.snapshot.built_section(position) else {
            return plain(Fate::Empty, "It has no visible face and no entity, so it is never a candidate.");
        };
        if !is_drawn && !culled.occluded.contains(&position) {
            return plain(Fate::Outside, "Its bounds don't touch the view frustum.");
        }
        let witness = culled.trace.as_ref().and_then(|trace| trace.witnesses.get(&position)).copied();
        let to_middle = built.world_bounds().iter().sum::<DVec3>() / 2.0 - eye;
        let cover = if is_drawn {
            None
        } else {
            pick::block(&culled.snapshot, eye, to_middle, to_middle.length(), Block::is_opaque)
        };
        Self {
            fate: Fate::of_candidate(is_drawn, visible.map(|visible| visible.contains(&position))),
            reason: reason(culled, built, is_drawn, witness),
            cover,
        }
    }
}

fn reason(culled: &CulledView, built: &BuiltSection, is_drawn: bool, witness: Option<Witness>) -> String {
    let sentence = match (culled.settings.method, witness) {
        _ if culled.recorded.is_some() && is_drawn => "The recorded list has it.",
        _ if culled.recorded.is_some() => "The recorded list lacks it.",
        _ if culled.is_eye_buried => "It touches the frustum, and with the eye inside a block nothing else culls.",
        (CullMethod::Frustum, _) => "It touches the frustum, and nothing else culls.",
        (CullMethod::Graph, _) if is_drawn => "The search reached it from the camera, through faces that air joins.",
        (CullMethod::Graph, _) => "No chain of faces that air joins leads outward from the camera to it.",
        (CullMethod::Sweep, Some(Witness { face: Some(face), pixel, .. })) => {
            let UVec2 { x, y } = pixel;
            let name = face.name();
            return format!("Pixel {x}, {y} of the {name} mask was still open when the sweep came to it.");
        }
        (CullMethod::Sweep, _) if is_drawn => "A pixel under it was still open when the sweep came to it.",
        (CullMethod::Sweep, _) => "Every pixel under it had been closed by nearer blocks when the sweep came to it.",
        (CullMethod::Outline, _) => return outline_reason(culled, built, is_drawn, witness),
    };
    sentence.to_owned()
}

fn outline_reason(culled: &CulledView, built: &BuiltSection, is_drawn: bool, witness: Option<Witness>) -> String {
    let outline::TestedArea { nearest, spans } =
        outline::tested_area(&culled.camera, culled.settings.outline.buffer, built);
    let start = format!("Its nearest corner is {nearest:.1} blocks deep");
    match (witness, culled.trace.as_ref().and_then(|trace| trace.depth.as_ref())) {
        (Some(Witness { pixel, .. }), _) => {
            format!("{start}, and nothing nearer covers pixel {}, {}.", pixel.x, pixel.y)
        }
        (None, Some(_)) if is_drawn => "A corner of it is behind the near plane, so it isn't tested.".to_owned(),
        (None, Some(buffer)) => {
            let pixels = spans.into_iter().flat_map(|(y, span)| span.map(move |x| UVec2::new(x as u32, y as u32)));
            let depths: Vec<f32> = pixels.map(|pixel| buffer.depth(pixel)).collect();
            let deepest = depths.iter().copied().fold(0.0, f32::max);
            let pixels = text::counted(depths.len(), "pixel");
            format!("{start}. It touches {pixels}, and the deepest of them is covered at {deepest:.1}.")
        }
        (None, None) => format!("{start}."),
    }
}
