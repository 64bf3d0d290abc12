//! Godot 3 and 4: the frames that a project cuts from an image, and how it imports and samples it.
//!
//! `docs/atlas-godot.md` cites the sources.

mod changes;
mod cut;
mod frames;
mod import;
mod material;
mod project;
mod sampler;
mod scenes;
mod text;
mod uses;

pub(crate) use self::changes::after_repack as changes_after_repack;
pub(crate) use self::frames::read as read_frames;
use self::import::Import;
pub(crate) use self::material::read_settings as read_material_settings;
use self::project::PROJECT_FILE;
pub(crate) use self::project::Project;
use self::sampler::{Sampler, TextureFilter};
use self::text::Values;
use crate::atlas::{
    Compression, DescriptionIndex, Engine, Filter, Format, Page, SamplingChoices, Sheet, StatedUse, Statement, Usage,
};
use crate::support::Source;
use crate::texture::Addressing;

/// Adds what Godot's files say of a sheet that is Godot's, or that has a page with an `.import`.
pub(crate) fn read_settings(sheet: &mut Sheet, index: &DescriptionIndex) {
    let is_godots = sheet.format == Format::Godot;
    let pages: Vec<PageSettings> =
        sheet.pages.iter().filter_map(|page| PageSettings::read(page, is_godots, index)).collect();
    let Some(furthest) = pages.iter().max_by_key(|page| page.reach) else { return };
    let stated = |page: &PageSettings| page.statements.iter().map(|statement| statement.stated).collect::<Vec<_>>();
    if pages.iter().any(|page| stated(page) != stated(furthest)) {
        sheet.notes.push(format!(
            "Godot imports or draws these pages in different ways, and all are checked as {} is. Open an image to \
             check it with its own settings.",
            furthest.image.file_name()
        ));
    }
    sheet.notes.extend(furthest.note.clone());
    sheet.engine_files.engine = Some(Engine::Godot);
    sheet.engine_files.statements.extend(furthest.statements.iter().cloned());
    for page in pages {
        for problem in page.unreadable {
            if !sheet.engine_files.unreadable.contains(&problem) {
                sheet.engine_files.unreadable.push(problem);
            }
        }
        sheet.inputs.extend(page.files);
    }
}

/// How Godot uses one page.
struct PageSettings {
    image: Source,
    statements: Vec<Statement>,
    /// The greater reaches further past a frame.
    reach: Reach,
    unreadable: Vec<String>,
    note: Option<String>,
    /// Those that were read.
    files: Vec<Source>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    has_mips: bool,
    leaves_frame: bool,
    is_linear: bool,
    is_anisotropic: bool,
    repeats: bool,
}

impl Reach {
    fn new(sampler: &Sampler) -> Self {
        let TextureFilter { has_mips, is_linear, is_anisotropic } = sampler.filter;
        let leaves_frame = is_linear && !sampler.is_clamped;
        Self { has_mips, leaves_frame, is_linear, is_anisotropic, repeats: sampler.repeats }
    }
}

impl PageSettings {
    fn read(page: &Page, is_godots: bool, index: &DescriptionIndex) -> Option<Self> {
        let image = page.colour().read_from.clone()?;
        let import_file = image.sibling(&format!("{}.import", image.file_name()));
        if import_file.is_none() && !is_godots {
            return None;
        }
        let project = index.godot_project(&image)?;
        let mut settings = Self {
            image,
            statements: Vec::new(),
            reach: Reach::default(),
            unreadable: Vec::new(),
            note: None,
            files: import_file.iter().cloned().chain(project.project_file()).collect(),
        };
        let mut import = Import::default();
        if let Some(file) = &import_file {
            match Import::read(file, page) {
                Ok(read) => import = read,
                Err(error) => settings.add_unreadable(&file.file_name(), &error.to_string()),
            }
        }
        // Godot loads these as they are.
        import.has_mips |= page.colour().level_count() > 1;
        settings.add_samplers(&project, import, import_file.as_ref());
        if let Some(file) = import_file {
            settings.statements.push(Statement { file: file.file_name(), stated: stated_by_import(import) });
        }
        Some(settings)
    }

    fn add_unreadable(&mut self, file: &str, cause: &str) {
        self.unreadable.push(unusable(file, cause));
    }

    /// States the sampler of whichever use reaches furthest.
    fn add_samplers(&mut self, project: &Project, import: Import, import_file: Option<&Source>) {
        let no_settings = Values::new();
        let rendering = project.rendering.as_ref().unwrap_or(&no_settings);
        if let Some(cause) = &project.damage {
            self.add_unreadable(PROJECT_FILE, cause);
        }
        let image = self.image.clone();
        for (file, cause) in project.damage_around(&image) {
            self.add_unreadable(&project.file_name(file), cause);
            self.files.push(project.file(file));
        }
        let uses = project.uses_of(&image);
        if let Some(file) = uses.iter().find_map(|used| used.sampler.misstated_in) {
            self.add_unreadable(&project.file_name(file), "a texture_filter or texture_repeat has no known value");
        }

        let samplers = uses.iter().map(|used| (in_effect(used.sampler, import, project), Some(used.file)));
        // Where no scene shows the use, mips are the sign of a model's texture.
        let unseen = if import.has_mips { Sampler::usual_in_3d() } else { Sampler::from_project(rendering) };
        let furthest = samplers.clone().max_by_key(|(sampler, _)| Reach::new(sampler));
        let (sampler, user) = furthest.unwrap_or((in_effect(unseen, import, project), None));
        self.reach = Reach::new(&sampler);
        if let Some(user) = user.filter(|_| samplers.clone().any(|(other, _)| Reach::new(&other) != self.reach)) {
            self.note = Some(format!(
                "The project draws {} in more than one way. It is checked as {} draws it, which reaches furthest.",
                image.file_name(),
                project.file_name(user)
            ));
        }
        if user.is_none() && sampler.is_3d && import.flags.is_none() {
            self.note = Some(format!(
                "No scene draws {}. It has mips, so it is checked as a 3D material with default settings draws it.",
                image.file_name()
            ));
        }
        self.files.extend(sampler.stated_in.map(|file| project.file(file)));

        if let Some(user) = user.filter(|_| sampler.is_clamped) {
            let sampling = SamplingChoices { clamp_frames: Some(true), ..SamplingChoices::default() };
            let stated = StatedUse { sampling, ..StatedUse::default() };
            self.statements.push(Statement { file: project.file_name(user), stated });
        }
        let in_import = import_file.filter(|_| import.flags.is_some() || (user.is_none() && import.has_mips));
        let file = in_import.map(Source::file_name).or(sampler.stated_in.map(|file| project.file_name(file)));
        if let Some(file) = file.or(project.project_file().map(|file| file.file_name())) {
            let mut stated = stated_by_sampler(&sampler, rendering);
            // Whether there are any is for the import to say.
            stated.has_mips = (import.has_mips && !sampler.filter.has_mips).then_some(false);
            self.statements.push(Statement { file, stated });
        }
    }
}

fn unusable(file: &str, cause: &str) -> String {
    format!("The settings in {file} can't be used: {cause}.")
}

/// A sampler reads mips only if there are any, and in Godot 3 it is the texture's own.
fn in_effect(mut sampler: Sampler, import: Import, project: &Project) -> Sampler {
    sampler.is_clamped |= sampler.is_clipped && project.has_working_clip && import.flags.is_none();
    if let Some(flags) = import.flags {
        sampler.filter = flags.filter;
        sampler.repeats = flags.repeats;
    }
    sampler.filter.has_mips &= import.has_mips;
    sampler.filter.is_anisotropic &= sampler.filter.has_mips;
    sampler
}

fn stated_by_import(import: Import) -> StatedUse {
    let compress = Some(import.compression).filter(|format| *format != Compression::None);
    StatedUse {
        has_mips: Some(import.has_mips),
        usage: Usage { compress, ..Usage::default() },
        sampling: SamplingChoices { on_import: Some(import.step), ..SamplingChoices::default() },
    }
}

fn stated_by_sampler(sampler: &Sampler, rendering: &Values) -> StatedUse {
    let is = |key: &str, value: &str| rendering.get(key).is_some_and(|stated| text::unquoted(stated) == value);
    let blends_levels = sampler.filter.has_mips && !is("textures/default_filters/use_nearest_mipmap_filter", "true");
    let filter = match (sampler.filter.is_linear, blends_levels) {
        (false, _) => Filter::Nearest,
        (true, false) => Filter::Bilinear,
        (true, true) => Filter::Trilinear,
    };
    // The older renderers filter the stored values, and convert them afterwards.
    let has_srgb_textures =
        !is("renderer/rendering_method", "gl_compatibility") && !is("quality/driver/driver_name", "GLES2");
    let sampling = SamplingChoices {
        filter: Some(filter),
        anisotropy: sampler.filter.is_anisotropic.then(|| anisotropy(rendering)),
        addressing: Some(if sampler.repeats { Addressing::Repeat } else { Addressing::Clamp }),
        srgb: Some(has_srgb_textures && (sampler.is_3d || is("viewport/hdr_2d", "true"))).into(),
        alpha_test: sampler.alpha_test,
        ..SamplingChoices::default()
    };
    StatedUse { sampling, ..StatedUse::default() }
}

fn anisotropy(rendering: &Values) -> u32 {
    const USUAL: u32 = 4;
    const MOST: u32 = 16;
    let number = |key: &str| rendering.get(key)?.parse::<u32>().ok();
    // Godot 4 states its logarithm.
    let taps = number("textures/default_filters/anisotropic_filtering_level").map(|level| 2_u32.saturating_pow(level));
    taps.or_else(|| number("quality/filters/anisotropic_filter_level")).unwrap_or(USUAL).min(MOST).next_power_of_two()
}
