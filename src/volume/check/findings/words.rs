//! Each cause of a seam in words.

use crate::volume::check::{SeamCause, SvtChange};

/// What is seen, why, and what to do.
pub(super) struct FindingWords {
    pub symptom: &'static str,
    pub explanation: &'static str,
    pub remedy: &'static str,
    pub change: Option<SvtChange>,
}

pub(super) fn for_cause(cause: SeamCause) -> FindingWords {
    const COPY_BORDERS: &str = "Copy each border from the neighbouring pages' voxels.";
    const SAMPLE_EXACTLY: &str =
        "Sample at slot * (T + 2B) + B + f * T, in 32-bit floats. With a shared border, B is 0.5.";
    match cause {
        SeamCause::NoBorder => FindingWords {
            symptom: "Seams",
            explanation: "Tiles have no border, so filtering at a face reads whichever tile lies next in the atlas.",
            remedy: "Give each tile a border of 1 voxel, or of 2 in BC4.",
            change: Some(SvtChange::AddBorder),
        },
        SeamCause::ZeroBorder => FindingWords {
            symptom: "Dark lines",
            explanation: "Borders are zero where the neighbours have data.",
            remedy: COPY_BORDERS,
            change: Some(SvtChange::CopyBorders),
        },
        SeamCause::ClampedBorder => FindingWords {
            symptom: "Steps",
            explanation: "Borders repeat the tile's own edge, and not its neighbour's.",
            remedy: "Copy each border from the neighbouring pages' voxels. Look for a clamp or a `min` on the voxel.",
            change: Some(SvtChange::CopyBorders),
        },
        SeamCause::WrappedBorder => FindingWords {
            symptom: "Seams",
            explanation: "Borders repeat the tile's own opposite edge, as if each tile wrapped round.",
            remedy: "Look for a `% T` or `& (T - 1)` on the border's coordinate. It must step to the \
                neighbouring page too.",
            change: None,
        },
        SeamCause::SwappedBorder => FindingWords {
            symptom: "Seams",
            explanation: "Borders hold the voxels that belong on the opposite side of the tile.",
            remedy: "Check the sign of the offset to the neighbour where borders are copied.",
            change: None,
        },
        SeamCause::ShiftedBorder => FindingWords {
            symptom: "Steps",
            explanation: "Borders are copied from one voxel too far out, or mirror the tile's own edge.",
            remedy: "Copy voxel -1 into the border before a tile, and voxel T into the one after it.",
            change: None,
        },
        SeamCause::StaleBorder => FindingWords {
            symptom: "Seams",
            explanation: "Borders have the shape of their neighbours' voxels but other values, as a copy from an \
                earlier frame does.",
            remedy: "Copy a border again whenever a neighbouring tile changes.",
            change: None,
        },
        SeamCause::TransposedTiles => FindingWords {
            symptom: "Scrambled bricks",
            explanation: "The axes inside tiles are not those of the page table.",
            remedy: "Write a tile's texels with x fastest, then y, then z. A VDB leaf has z fastest.",
            change: None,
        },
        SeamCause::PerTileScale => FindingWords {
            symptom: "Bricks of different brightness",
            explanation: "Neighbours agree only once each has a scale and bias of its own, as if \
                every tile were normalised by itself.",
            remedy: "Use one range for the whole volume. If your shader applies a range for each brick, give that \
                texture too: `volume describe TABLE ATLAS RANGES`.",
            change: None,
        },
        SeamCause::SharedSlot => FindingWords {
            symptom: "Bricks in the wrong place",
            explanation: "Pages point at a slot that holds another page's tile.",
            remedy: "Look for a slot that is handed out twice, or freed while an entry still points at it.",
            change: None,
        },
        SeamCause::NonFinite => FindingWords {
            symptom: "NaN or infinite texels",
            explanation: "Filtering spreads each to every sample within a voxel of it, and a ray that meets one \
                is lost.",
            remedy: "Look for a division by zero where tiles are filled, or for a value past 65,504 in f16.",
            change: None,
        },
        SeamCause::Compression => FindingWords {
            symptom: "Faint seams",
            explanation: "A voxel and its copy in a border lie in different BC4 blocks, so they decode differently.",
            remedy: "Make both the tile and the slot multiples of 4, such as tiles of 12 with a border of 2, \
                with one range for all bricks. Or leave the atlas uncompressed.",
            change: Some(SvtChange::AlignBlocks),
        },
        SeamCause::Unexplained => FindingWords {
            symptom: "Seams",
            explanation: "Neighbouring bricks disagree, in none of the ways that Seamscope knows.",
            remedy: "Compare the worst page's texels in the Inspector with what your builder writes. With the source \
                volume, the check can tell which side is wrong.",
            change: None,
        },
        SeamCause::NoFringe => FindingWords {
            symptom: "Hard cuts",
            explanation: "Pages next to the data have no fringe tile, so the data ends at a tile face \
                instead of fading out.",
            remedy: "Keep every tile whose border has data, even if its inside has none.",
            change: Some(SvtChange::KeepFringe),
        },
        SeamCause::MissingTile => FindingWords {
            symptom: "Holes",
            explanation: "Pages are empty where the volume has data.",
            remedy: "Keep every tile that has data, however little, and check that the atlas had a slot for it.",
            change: None,
        },
        SeamCause::WrongTile => FindingWords {
            symptom: "Wrong values",
            explanation: "The insides of tiles differ from the source.",
            remedy: "Check the origin, the scale and bias, and that the source is the same frame; \
                at coarser mips, the mip filter.",
            change: None,
        },
        SeamCause::DirtyBackground => FindingWords {
            symptom: "Haze",
            explanation: "Slot 0, which every empty page reads, isn't all background.",
            remedy: "Clear slot 0, border included.",
            change: None,
        },
        SeamCause::BadEntry => FindingWords {
            symptom: "Bad entries",
            explanation: "Entries point outside the atlas, or at a mip that they can't have.",
            remedy: "Check the entry's bit fields and the atlas's size.",
            change: None,
        },
        SeamCause::AtlasMips => FindingWords {
            symptom: "Blocks and shifts at coarse mips",
            explanation: "The mips were made from the atlas, where unrelated tiles lie side by side.",
            remedy: "Make the mips from the volume, then tile each with its own borders.",
            change: Some(SvtChange::MipsFromVolume),
        },
        SeamCause::HalfTexel => FindingWords {
            symptom: "Shifted samples",
            explanation: "Every sample is half a texel off, which also uses up all of the border's slack.",
            remedy: SAMPLE_EXACTLY,
            change: Some(SvtChange::ExactCoordinates),
        },
        SeamCause::CoordinatesOff => FindingWords {
            symptom: "Hairlines",
            explanation: "Atlas coordinates are off, though they stay within their own slot.",
            remedy: SAMPLE_EXACTLY,
            change: Some(SvtChange::ExactCoordinates),
        },
        SeamCause::CoordinatesPastBorder => FindingWords {
            symptom: "Hairlines",
            explanation: "Atlas coordinates are off by more than the border's slack, and read other tiles.",
            remedy: SAMPLE_EXACTLY,
            change: Some(SvtChange::ExactCoordinates),
        },
        SeamCause::RestartedSteps => FindingWords {
            symptom: "A grid of denser smoke",
            explanation: "Every sample is right, but a ray's steps start afresh in each brick, and the last \
                step in each counts in full though it overshoots.",
            remedy: "Carry the distance along the ray from brick to brick, and skip empty pages in whole steps.",
            change: Some(SvtChange::ContinuousSteps),
        },
        SeamCause::Streaming => FindingWords {
            symptom: "Blurred tiles",
            explanation: "This is streaming, not bleeding: these tiles aren't resident, so a coarser mip stands in \
                and steps show beside sharp tiles.",
            remedy: "Raise the memory budget, or wait for the tiles.",
            change: Some(SvtChange::KeepAllResident),
        },
    }
}
