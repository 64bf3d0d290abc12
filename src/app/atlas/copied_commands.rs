//! The commands that give what the workspace shows.

use std::path::Path;

use super::document::AtlasDocument;
use super::model;
use crate::app::workspace::CommandLines;
use crate::atlas::{FixSettings, Guess, ReadSettings, Sheet};
use crate::render::model::RepairPicture;
use crate::support::settings::flags::CommandLine;

/// For a fix, the report is that of making it, and the picture is of what that writes.
pub(crate) fn giving(document: &AtlasDocument) -> Option<CommandLines> {
    let opened = document.opened()?;
    let shown = document.shown()?;
    let read = &opened.key.read;
    let unsaved = document.editor.drawn.as_ref().map(|_| "the edited frames. Save the frames first");
    let on_source =
        |command: &str| CommandLine::new(["atlas", command]).losing(unsaved).file(&opened.key.source).settings(read);
    let with_view = |render: CommandLine| {
        render.settings(&shown.key.check).settings(&document.view).option("output", Some("atlas_view.png"))
    };
    let of_model = shown.value.sheet.model.is_some().then(|| {
        let render = on_source("render").settings(&shown.key.check).settings(&model::view_of(document));
        render.settings(&document.model_view).option("output", Some("model_view.png"))
    });
    if shown.key.fixed.is_none() {
        let report = on_source("check").settings(&shown.key.check);
        return Some(CommandLines { report, picture: of_model.unwrap_or_else(|| with_view(on_source("render"))) });
    }

    let making = match document.trial.last_settings()? {
        FixSettings::Repair(settings) => on_source("repair").settings(&settings),
        FixSettings::Pack(settings) => on_source("pack").settings(&settings),
    };
    let folder = CommandLine::path_of(&"fixed".into());
    if let Some(render) = of_model {
        let picture = render.settings(&RepairPicture { with_repair: true, fill: document.settings.fill });
        return Some(CommandLines { report: making.option("output", Some(&folder)), picture });
    }
    let result = &shown.value.sheet;
    let first_page = Path::new(&folder).join(&result.pages[0].colour().file);
    let read_back = reading_back(result, read, Path::new(&folder));
    let render = CommandLine::new(["atlas", "render"]).losing(unsaved).file(&first_page.into()).settings(&read_back);
    Some(CommandLines { report: making.option("output", Some(&folder)), picture: with_view(render) })
}

/// What it takes to read a fix's files in `folder` as the window has them, where they don't say it themselves.
fn reading_back(result: &Sheet, source_read: &ReadSettings, folder: &Path) -> ReadSettings {
    let was_named =
        |file: &str| source_read.with_map.iter().any(|named| named.file_name() == Path::new(file).file_name());
    // The layers of an array all have the first one's files.
    let pages = if result.pages[0].is_layer() { &result.pages[..1] } else { &result.pages[..] };
    let maps = pages.iter().flat_map(|page| page.maps.iter().skip(1));
    let unrecognised = maps.filter(|(map, image)| map.is_other() || was_named(&image.file));
    let with_map = unrecognised.map(|(_, image)| folder.join(&image.file)).collect();
    // Guessed frames aren't written down.
    let guess = if result.is_guess { source_read.guess } else { Guess::default() };
    ReadSettings { guess, with_map, ..ReadSettings::default() }
}
