//! Numbered files as a sequence. Frames are read one at a time, so any length takes the same memory.

pub mod grouping;

use std::sync::Arc;

use self::grouping::Grouping;
use super::cost::SvtBytes;
use super::formats::{self, VolumeReadSettings};
use super::grid::Extent;
use super::grid::tree::VoxelTree;
use super::svt::{ChannelSet, TrueMips};
use super::{Grid, SvtSettings, Volume, limits};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Progress, Result, Source, text};

/// A file's name, cut at the last number in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumberedName {
    /// What comes before and after the number, in lower case.
    pub family: (String, String),
    pub number: u32,
}

impl NumberedName {
    pub fn of(source: &Source) -> Option<Self> {
        let stem = source.stem().to_lowercase();
        let through_number = stem.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let before = through_number.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let after = format!("{}.{}", &stem[through_number.len()..], source.extension());
        Some(Self { family: (before.to_owned(), after), number: through_number[before.len()..].parse().ok()? })
    }

    fn pattern(&self) -> String {
        let (before, after) = &self.family;
        format!("{before}#{after}")
    }
}

#[derive(Clone, Debug)]
pub struct NumberedFile {
    pub number: u32,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub struct Sequence {
    /// By number. There may be gaps.
    pub frames: Vec<NumberedFile>,
}

impl Sequence {
    /// These files, if there are several and their names differ only in a number.
    pub fn of(files: &[Source]) -> Option<Self> {
        Grouping::of_volumes(files).sequences.into_iter().find(|sequence| sequence.frames.len() == files.len())
    }

    /// The sequence that a file is a frame of.
    pub fn around(file: &Source) -> Option<Self> {
        let family = family_of(file, &NumberedName::of(file)?).ok()?;
        let Grouping { sequences, strays } = Grouping::of_volumes(&family);
        let is_stray = strays.iter().any(|stray| stray.file_name() == file.file_name());
        sequences.into_iter().next().filter(|_| !is_stray)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.frames.iter().map(|frame| &frame.source)
    }

    /// Such as `smoke_#.vdb`, in lower case.
    pub fn name(&self) -> String {
        self.sources().next().and_then(NumberedName::of).map(|name| name.pattern()).unwrap_or_default()
    }

    /// The files that a path stands for: a folder's volumes, those that match a name with `#`, `%04d` or
    /// `*` for the number, or else the path itself. The longest sequence comes first, and strays last.
    pub fn files_at(source: &Source) -> Result<Vec<Source>> {
        let files: Vec<Source> = if source.is_folder() {
            source.files_around()?.into_iter().filter(formats::has_volume_extension).collect()
        } else if let Some(name) = pattern(source).filter(|_| source.byte_len().is_err()) {
            Some(family_of(source, &name)?)
                .filter(|files| !files.is_empty())
                .ok_or_else(|| invalid!("no file matches this name"))
                .in_file(source)?
        } else {
            Vec::new()
        };
        limits::SEQUENCE_FRAMES.check(files.len() as u64).in_file(source)?;
        if files.is_empty() {
            return Ok(vec![source.clone()]);
        }
        let Grouping { sequences, mut strays } = Grouping::of_volumes(&files);
        strays.sort_by_cached_key(Source::file_name);
        Ok(sequences.iter().flat_map(Self::sources).cloned().chain(strays).collect())
    }

    /// A frame's path with `#` for its number, which stands for the whole sequence. `None` for a sample.
    pub fn pattern_of(frame: &Source) -> Option<Source> {
        Some(frame.disk_path()?.with_file_name(NumberedName::of(frame)?.pattern()).into())
    }

    /// A sentence on the gaps in the numbering, if there are any.
    pub fn gaps(&self) -> Option<String> {
        let gaps = self
            .frames
            .windows(2)
            .map(|pair| (pair[0].number + 1, pair[1].number - 1))
            .filter(|(first, last)| first <= last);
        let named: Vec<String> = gaps
            .map(|(first, last)| if first == last { first.to_string() } else { format!("{first} to {last}") })
            .collect();
        let more = if named.len() > 5 { " and more" } else { "" };
        (!named.is_empty()).then(|| format!("Missing frames: {}{more}.", text::list(named.iter().take(5))))
    }
}

fn family_of(near: &Source, name: &NumberedName) -> Result<Vec<Source>> {
    Ok(near
        .files_around()?
        .into_iter()
        .filter(|file| NumberedName::of(file).is_some_and(|other| other.family == name.family))
        .collect())
}

fn pattern(source: &Source) -> Option<NumberedName> {
    let name = source.file_name().to_lowercase();
    let (before, rest) = name.split_at(name.find(['#', '*', '%'])?);
    let after = match rest.strip_prefix('%') {
        Some(width) => width.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix('d')?,
        None => rest.trim_start_matches(['#', '*']),
    };
    Some(NumberedName { family: (before.to_owned(), after.to_owned()), number: 0 })
}

/// What holds still across a sequence: its grids, their bounds and their ranges.
#[derive(Debug)]
pub struct Plan {
    /// Every grid that any frame has, with no voxels. The second of a name goes with the second in a frame.
    grids: Vec<Grid>,
    /// The index of the frame with the most active voxels.
    pub fullest: usize,
    /// Per frame.
    pub is_readable: Vec<bool>,
}

impl Plan {
    /// Reads every frame once. One that can't be read is left out, and fails again when it is asked for.
    pub fn scan(sequence: &Sequence, settings: &VolumeReadSettings, progress: &Progress) -> Result<Self> {
        let mut plan = Self { grids: Vec::new(), fullest: 0, is_readable: Vec::new() };
        let mut most_voxels = 0;
        progress.begin("Scanning the sequence", sequence.frames.len())?;
        for (index, frame) in sequence.frames.iter().enumerate() {
            let volume = formats::load(&frame.source, settings, &progress.for_step());
            progress.advance(1)?;
            plan.is_readable.push(volume.is_ok());
            let grids = volume.map(|volume| volume.grids).unwrap_or_default();
            for (position, grid) in grids.iter().enumerate() {
                let known = counterpart(&grids, position, &plan.grids);
                let held = known.and_then(|known| plan.grids[known].held);
                let extent = held.map_or_else(|| grid.extent(), |held| held.union(grid.extent()));
                match known {
                    // An empty grid often has a transform that was never set, so the first with voxels speaks for all.
                    Some(known) if held.is_some_and(|held| held.bounds.is_empty()) => {
                        plan.grids[known] = emptied(grid, extent)?
                    }
                    Some(known) => plan.grids[known].held = Some(extent),
                    None => plan.grids.push(emptied(grid, extent)?),
                }
            }
            let voxels = grids.iter().map(|grid| grid.tree.statistics().active_voxels).fold(0, u64::saturating_add);
            if voxels > most_voxels {
                plan.fullest = index;
                most_voxels = voxels;
            }
        }
        Ok(plan)
    }

    /// A frame with the sequence's grids in the sequence's order, those that it lacks empty.
    pub fn conform(&self, frame: Volume) -> Volume {
        let with_voxels = |position: usize| {
            counterpart(&self.grids, position, &frame.grids)
                .filter(|own| !frame.grids[*own].rendered_bounds().is_empty())
        };
        let conformed = |(position, planned): (usize, &Grid)| match with_voxels(position) {
            Some(own) => Grid { held: planned.held, ..frame.grids[own].clone() },
            None => {
                // A simulation's transform may move, and the grids that shared it move with it.
                let mut companions =
                    self.grids.iter().enumerate().filter(|(_, other)| other.transform.matches(&planned.transform));
                let companion = companions.find_map(|(position, _)| with_voxels(position));
                Grid {
                    transform: companion.map_or(planned.transform, |own| frame.grids[own].transform),
                    ..planned.clone()
                }
            }
        };
        Volume { grids: self.grids.iter().enumerate().map(conformed).collect(), ..frame }
    }

    pub fn load(&self, frame: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<Volume> {
        formats::load(frame, settings, progress).map(|volume| self.conform(volume))
    }

    /// What a frame costs, or `None` if it can't be read or is past a limit.
    pub fn cost(
        &self,
        frame: &Source,
        read: &VolumeReadSettings,
        settings: &SvtSettings,
        progress: &Progress,
    ) -> Result<Option<SvtBytes>> {
        let cost = || {
            let channels = ChannelSet::choose(&self.load(frame, read, progress)?, &settings.channels)?;
            SvtBytes::planned(&TrueMips::build(channels, settings.tile, progress)?, settings, progress)
        };
        match cost() {
            Err(Error::Cancelled) => Err(Error::Cancelled),
            cost => Ok(cost.ok()),
        }
    }
}

/// Where `others` has the grid that `grids` has at `position`.
fn counterpart(grids: &[Grid], position: usize, others: &[Grid]) -> Option<usize> {
    let is_alike =
        |other: &Grid| other.name == grids[position].name && other.tree.components == grids[position].tree.components;
    let earlier = grids[..position].iter().filter(|other| is_alike(other)).count();
    others.iter().enumerate().filter(|(_, other)| is_alike(other)).nth(earlier).map(|(index, _)| index)
}

fn emptied(grid: &Grid, held: Extent) -> Result<Grid> {
    Ok(Grid {
        tree: Arc::new(VoxelTree::new(grid.tree.components, grid.tree.background, Vec::new(), Vec::new())?),
        held: Some(held),
        ..grid.clone()
    })
}
