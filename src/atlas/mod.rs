//! Texture atlases: how their frames bleed into each other at each LOD, and making them stop.
//!
//! [`open`] reads files into a [`Sheet`] of pages and frames. [`check`] measures every frame and names the causes of
//! its faults. [`repair`] and [`pack`] make a new sheet from an old one, and [`deliver`] writes and checks that.
//! All of them work to the same [`ResolvedSettings`]: what was asked, then what the files say, then the
//! [`Engine`]'s defaults, and then Seamscope's own.
//!
//! Each function reports to a [`Progress`], and fails with [`Error::Cancelled`](crate::support::Error::Cancelled)
//! once that is cancelled.
//!
//! ```no_run
//! use seamscope::atlas::{self, CheckSettings, PackSettings, ReadSettings};
//! use seamscope::support::output::FolderSettings;
//! use seamscope::support::{Progress, Source};
//!
//! let progress = &Progress::default();
//! let sheet = atlas::open(&Source::from(std::path::Path::new("decals.json")), &ReadSettings::default(), progress)?;
//! if !atlas::check(&sheet, &CheckSettings::default(), progress)?.report.passes() {
//!     let packed = atlas::pack(&sheet, &PackSettings::default(), progress)?;
//!     let delivered = atlas::deliver(&packed, &FolderSettings { folder: "build".into(), force: false }, progress)?;
//!     println!("{}: {}", delivered.written.metadata, delivered.checked.report.headline());
//! }
//! # Ok::<(), seamscope::support::Error>(())
//! ```

mod choices;
pub(crate) mod engine;
pub(crate) mod fix;
pub(crate) mod formats;
pub(crate) mod islands;
pub(crate) mod limits;
pub(crate) mod measure;
pub(crate) mod model;
pub(crate) mod report;
pub(crate) mod sampling;
pub(crate) mod sheet;

use std::path::Path;
use std::sync::Arc;

pub use self::choices::{AtlasSettings, FixKind};
pub use self::engine::{
    CheckSettings, Engine, EngineFiles, Origin, Origins, ResolvedSettings, SamplingChoices, SrgbChoice, StatedUse,
    Statement,
};
pub use self::fix::assessment::{Assessment, SourceMap};
use self::fix::export::Encoded;
pub use self::fix::export::{Metadata, OutputSettings, Written};
use self::fix::pack::PackPlan;
pub use self::fix::pack::{CellLayout, PackRules, PackSettings, PackTarget};
pub use self::fix::repair::RepairSettings;
pub use self::fix::{Delivered, FixSettings, Fixed};
pub use self::formats::images::Container;
pub use self::formats::{DescriptionIndex, Guess, ReadSettings};
pub use self::islands::Island;
pub use self::islands::padding::Fill;
pub use self::measure::explain::{Gutter, SampleExplanation, SampleTap, TexelOwner};
pub use self::measure::neighbours::test_image as neighbour_test_image;
pub use self::measure::{BleedMethod, Measurement, Place};
pub use self::model::Model;
pub use self::model::formats::ModelSettings;
pub use self::model::seams::TextureReport;
pub use self::model::textures::Overrides;
pub use self::report::check::{FrameReport, MapReport, Report};
pub use self::report::checked::Checked;
pub use self::report::diagnose::{Finding, FindingKind, Remedy};
pub use self::report::strip::{LodPictures, lod_strip};
pub use self::report::verdict::Unknown;
pub use self::report::workarounds::Workaround;
pub use self::sampling::art::fill::GutterFill;
pub use self::sampling::conditions::Conditions;
use self::sampling::levels::LevelCache;
pub use self::sampling::levels::Levels;
pub use self::sampling::settings::{Filter, OnImport, Sampling};
pub use self::sheet::encoding::Depth;
pub use self::sheet::map::Map;
pub use self::sheet::{
    Alpha, Format, Frame, Grid, GuessedFrames, MapImage, NinePatch, Page, Polygon, Sheet, StoredLevels, UnplacedImage,
    Usage,
};
use crate::support::error::invalid;
use crate::support::output::FolderSettings;
use crate::support::{InFile, Progress, Result, Source};
pub use crate::texture::compression::Compression;
pub use crate::texture::rect::TexelRect;

const MODELS_ARE_NOT_PACKED: &str = "a model can't be packed, since moving its islands would change its UVs; repair it, \
                                     or give its islands more room in the UV packer";

/// Those of every file that can be opened, in lower case.
pub(crate) fn extensions() -> Vec<&'static str> {
    [&formats::extensions(), model::formats::EXTENSIONS].concat()
}

/// Reads an atlas by its metadata or by one of its images, a model, or a folder of loose images.
///
/// An image with no metadata gets guessed frames. The sheet's notes say what was guessed or passed over. Fails, naming
/// the file, if one is missing, damaged or past a limit.
pub fn open(source: &Source, settings: &ReadSettings, progress: &Progress) -> Result<Sheet> {
    open_with_index(source, settings, &DescriptionIndex::default(), progress)
}

/// As [`open`], for one of many atlases. With one `index` for all, each folder and each Godot project is read once.
pub fn open_with_index(
    source: &Source,
    settings: &ReadSettings,
    index: &DescriptionIndex,
    progress: &Progress,
) -> Result<Sheet> {
    let refusal = match model::formats::is_model(source) {
        true if settings.cuts_a_grid() => invalid!("a model's frames are its UV islands, so it can't be cut as a grid"),
        true => return model::assemble::open(source, &settings.model, index, progress),
        false if settings.model != ModelSettings::default() => {
            invalid!("it is no model, and only a model takes --texture or the other model options")
        }
        false => return formats::load_with_index(source, settings, index, progress),
    };
    Err(refusal).in_file(source)
}

/// Reads what a [`pack`] takes: one atlas, or any number of images and folders. Fails as [`open`] does.
///
/// The folder `output` is passed over, so that a second pack doesn't take in the first one's pages.
pub fn open_for_packing(
    inputs: &[Source],
    output: &Path,
    settings: &ReadSettings,
    progress: &Progress,
) -> Result<Sheet> {
    if let Some(model) = inputs.iter().find(|input| model::formats::is_model(input)) {
        return Err(invalid!("{MODELS_ARE_NOT_PACKED}")).in_file(model);
    }
    formats::load_inputs(inputs, output, settings, progress)
}

/// Measures every frame at each LOD up to the max LOD, and names the cause of each fault.
///
/// The verdict is in the report, and a fault is no error. Fails only if the pages can't be compressed as asked.
///
/// ```
/// use seamscope::atlas::{self, CheckSettings, FindingKind, ReadSettings};
/// use seamscope::{project::source_at, support::Progress};
///
/// let progress = &Progress::default();
/// let sheet = atlas::open(&source_at("sample:decals.json".as_ref()), &ReadSettings::default(), progress)?;
/// let report = atlas::check(&sheet, &CheckSettings::default(), progress)?.report;
/// assert_eq!(report.clean_to_lod, Some(0));
/// assert_eq!(report.findings[0].kind, FindingKind::NarrowGutter);
/// # Ok::<(), seamscope::support::Error>(())
/// ```
pub fn check(sheet: &Sheet, settings: &CheckSettings, progress: &Progress) -> Result<Checked> {
    let settings = settings.resolve(sheet);
    recheck(sheet, &settings, settings.max_lod, None, progress)
}

/// As [`check`], for a viewer: it measures on to `last_lod`, which the report leaves out if that is past the max LOD.
///
/// `earlier` is a check of this same sheet. Its mips and its measurement are shared if they still hold, so that a new
/// threshold or a lower max LOD measures nothing.
pub fn recheck(
    sheet: &Sheet,
    settings: &ResolvedSettings,
    last_lod: u32,
    earlier: Option<&Checked>,
    progress: &Progress,
) -> Result<Checked> {
    let conditions = &settings.conditions;
    let last_lod = last_lod.clamp(settings.max_lod, *Usage::LODS.end());
    let level_cache = level_cache_for(conditions, earlier);
    let still_holds =
        |measured: &&Arc<Measurement>| measured.conditions == *conditions && measured.last_lod >= last_lod;
    let measurement = match earlier.map(|earlier| &earlier.measurement).filter(still_holds) {
        Some(measurement) => Arc::clone(measurement),
        None => Arc::new(measure::measure(sheet, conditions, last_lod, &level_cache, progress)?),
    };
    Ok(Checked { report: report_on(sheet, &measurement, settings, &level_cache, progress)?, measurement, level_cache })
}

/// Names the causes of what was measured, and settles on remedies that work.
fn report_on(
    sheet: &Sheet,
    measurement: &Measurement,
    settings: &ResolvedSettings,
    levels: &LevelCache,
    progress: &Progress,
) -> Result<Report> {
    if let Some(model) = &sheet.model {
        let findings = model::diagnose::findings(sheet, model, measurement, settings, levels, progress)?;
        return Ok(Report::new(sheet, measurement, settings, findings));
    }
    let mut findings = report::diagnose::findings(sheet, measurement, settings);
    fix::remedies::settle(sheet, settings, &mut findings, progress)?;
    Ok(Report::new(sheet, measurement, settings, findings))
}

/// A fix that is made for the wrong settings may cure nothing.
fn resolve_for_fix(sheet: &Sheet, asked: &CheckSettings) -> Result<ResolvedSettings> {
    let settings = asked.resolve(sheet);
    match report::verdict::unknown_settings(sheet, &settings).first() {
        Some(Unknown { cause, remedy, .. }) => Err(invalid!("{cause} {}", remedy.trim_end_matches('.'))),
        None => Ok(settings),
    }
}

fn level_cache_for(conditions: &Conditions, earlier: Option<&Checked>) -> Arc<LevelCache> {
    match earlier {
        Some(earlier) if earlier.level_cache.holds_for(conditions) => Arc::clone(&earlier.level_cache),
        _ => Arc::new(LevelCache::new(conditions)),
    }
}

/// Puts colour under transparent texels and extends each frame into its gutter, moving no rect. For a model, it
/// pads the islands in every map.
///
/// No frame comes out worse at any LOD up to the max LOD, but a narrow gutter may still bleed. Fails for loose images,
/// and for a sheet that couldn't be written again whole.
pub fn repair(source: &Sheet, settings: &RepairSettings, progress: &Progress) -> Result<Fixed> {
    let resolved = resolve_for_fix(source, &settings.check)?;
    let sheet = match &source.model {
        Some(model) => model::repair::repair(source, model, &resolved, settings.fill, &settings.output, progress)?,
        None => fix::repair::repair(source, &resolved, &settings.output, progress)?,
    };
    Ok(Fixed {
        sheet: Arc::new(sheet),
        source: Arc::new(source.clone()),
        settings: resolved,
        output: settings.output.clone(),
    })
}

/// Lays the frames out on new pages, so that none bleeds up to the max LOD. The same input gives the same result.
///
/// Fails if the frames don't fit, if a name is repeated, if something would be lost, or while the sheet
/// [has open questions](Sheet::has_open_questions).
pub fn pack(source: &Sheet, settings: &PackSettings, progress: &Progress) -> Result<Fixed> {
    if source.model.is_some() {
        return Err(invalid!("{MODELS_ARE_NOT_PACKED}"));
    }
    let mut source = source.clone();
    formats::loosen_lone_sprite(&mut source)?;
    let mut resolved = resolve_for_fix(&source, &settings.target.into())?;
    let sheet = fix::pack::pack(&source, &PackPlan::new(&resolved, &settings.rules, &settings.output), progress)?;
    // The result needs neither way of hiding bleed, and its pages say for themselves whether they are premultiplied.
    resolved.pin_lod = None;
    resolved.conditions.uv_shrink = 0.0;
    resolved.conditions.sampling.alpha = Alpha::Auto;
    Ok(Fixed { sheet: Arc::new(sheet), source: Arc::new(source), settings: resolved, output: settings.output.clone() })
}

/// A [`repair`] or a [`pack`], as the settings say.
pub fn make_fix(source: &Sheet, settings: &FixSettings, progress: &Progress) -> Result<Fixed> {
    match settings {
        FixSettings::Repair(settings) => repair(source, settings, progress),
        FixSettings::Pack(settings) => pack(source, settings, progress),
    }
}

/// Says what a fix came to, given a check of its sheet. It measures further LODs until it finds one that bleeds.
pub fn assess(fixed: &Fixed, checked: &Checked, progress: &Progress) -> Result<Assessment> {
    Assessment::new(&fixed.sheet, &fixed.source, checked, progress)
}

/// Writes a fix into a folder: all of its files or none. Given a check of its sheet, it compresses no page again.
///
/// Fails if that would replace an input, or without `force` any file that Seamscope didn't write there.
pub fn export(
    fixed: &Fixed,
    checked: Option<&Checked>,
    folder: &FolderSettings,
    progress: &Progress,
) -> Result<Written> {
    encode(fixed, &level_cache_for(&fixed.settings.conditions, checked), folder, progress)?.write(progress)
}

fn encode(fixed: &Fixed, levels: &LevelCache, folder: &FolderSettings, progress: &Progress) -> Result<Encoded> {
    let Fixed { sheet, source, settings, output } = fixed;
    fix::export::encode(sheet, source, &settings.conditions, levels, output, folder, progress)
}

/// Does an [`export`] of a fix, and meanwhile a check and an [`assess`]. The files are written whatever the verdict.
pub fn deliver(fixed: &Fixed, folder: &FolderSettings, progress: &Progress) -> Result<Delivered> {
    let Fixed { sheet, settings, .. } = fixed;
    let conditions = &settings.conditions;
    let level_cache = Arc::new(LevelCache::new(conditions));
    level_cache.compress_all(sheet, progress)?;
    let judge = || -> Result<_> {
        let measurement = measure::measure_ahead(
            sheet,
            conditions,
            settings.max_lod,
            settings.lod_past_max(),
            &level_cache,
            progress,
        )?;
        let report = report_on(sheet, &measurement, settings, &level_cache, progress)?;
        let checked = Checked { report, measurement: Arc::new(measurement), level_cache: Arc::clone(&level_cache) };
        Ok((assess(fixed, &checked, progress)?, checked))
    };
    // The wait for the disk has a thread of its own, so that it takes no core from the check.
    std::thread::scope(|scope| {
        let start_writing =
            || encode(fixed, &level_cache, folder, progress).map(|encoded| scope.spawn(|| encoded.write(progress)));
        let (writing, judged) = rayon::join(start_writing, judge);
        let written = writing?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        let (assessment, checked) = judged?;
        Ok(Delivered { written, checked, assessment })
    })
}
