//! The manual, which is compiled in, as one web page. It needs no network, and is always that of this version.

use std::path::PathBuf;

use base64::Engine;
use maud::{DOCTYPE, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::app::shell::window::APP_ID;
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, output};

macro_rules! from_docs {
    ($include:ident: $($file:literal)*) => {
        &[$(($file, $include!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/", $file)))),*]
    };
}

/// In the order of the first, which is the table of contents.
const PAGES: &[(&str, &str)] = from_docs!(include_str:
    "README.md"
    "for-artists.md"
    "for-engineers.md"
    "for-presenters.md"
    "glossary.md"
    "app.md"
    "projects.md"
    "atlas.md"
    "atlas-engines.md"
    "atlas-godot.md"
    "atlas-frames.md"
    "atlas-models.md"
    "atlas-packing.md"
    "atlas-measurements.md"
    "atlas-files.md"
    "volume.md"
    "volume-look.md"
    "volume-fit.md"
    "volume-capture.md"
    "svt.md"
    "world.md"
    "world-methods.md"
    "world-recordings.md"
    "world-commands.md"
    "world-files.md"
    "cli.md"
    "formats.md"
    "library.md"
    "performance.md"
);

const PICTURES: &[(&str, &[u8])] = from_docs!(include_bytes:
    "images/atlas.png"
    "images/atlas-model.png"
    "images/project.png"
    "images/start.png"
    "images/tour.webp"
    "images/volume.png"
    "images/volume-capture.png"
    "images/volume-seam.png"
    "images/world.png"
);

const STYLE: &str = "
:root { color-scheme: light dark; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; }
nav { position: fixed; top: .6rem; right: 1rem; }
article + article { border-top: 1px solid #8886; margin-top: 4rem; }
img { max-width: 100%; }
pre { background: #8882; border-radius: 6px; padding: .7rem 1rem; overflow-x: auto; }
code { font-size: .9em; }
table { border-collapse: collapse; }
th, td { text-align: left; vertical-align: top; border-bottom: 1px solid #8884; padding: .35rem .6rem; }
";

/// Writes it beside the preferences, and shows it in the user's browser.
pub(crate) fn open() -> Result<PathBuf> {
    let folder = eframe::storage_dir(APP_ID).ok_or_else(|| invalid!("there is no home folder to put the manual in"))?;
    std::fs::create_dir_all(&folder).in_file(folder.display())?;
    let path = folder.join("manual.html");
    output::write_atomically(&path, &[], |out| out.write_all(whole_page().as_bytes()))?;
    open::that_detached(&path)
        .map_err(|_| invalid!("No browser could be started. The manual is {}.", path.display()))?;
    Ok(path)
}

fn whole_page() -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                title { "The Seamscope manual" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                nav { a href={ "#" (anchor(PAGES[0].0, "")) } { "Contents" } }
                @for (file, text) in PAGES {
                    article id=(anchor(file, "")) { (PreEscaped(article(file, text))) }
                }
            }
        }
    };
    page.into_string()
}

fn article(file: &str, markdown: &str) -> String {
    let mut events: Vec<Event<'_>> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    for index in 0..events.len() {
        let (event, later) = events[index..].split_at_mut(1);
        match &mut event[0] {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(file, &slug(later)).into()),
            // The source tree isn't at hand, so a link into it is only text.
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with("../") => {
                event[0] = Event::Html("<a>".into())
            }
            Event::Start(Tag::Link { dest_url, .. }) => *dest_url = within_manual(file, dest_url).into(),
            Event::Start(Tag::Image { dest_url, .. }) => *dest_url = picture_data(dest_url).into(),
            _ => {}
        }
    }
    let mut article = String::new();
    pulldown_cmark::html::push_html(&mut article, events.into_iter());
    article
}

/// The id of a page, or of one of its headings.
fn anchor(file: &str, heading: &str) -> String {
    format!("{file}/{heading}")
}

/// What Markdown links call the heading that these events start with.
fn slug(events: &[Event<'_>]) -> String {
    let mut words = String::new();
    for event in events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))) {
        if let Event::Text(text) | Event::Code(text) = event {
            words.push_str(&text.to_lowercase());
        }
    }
    words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    words.replace(' ', "-")
}

/// A link from the page `file`. One that leads out of the manual stays as it is.
fn within_manual(file: &str, link: &str) -> String {
    let (page, heading) = link.split_once('#').unwrap_or((link, ""));
    if page.contains('/') {
        return link.to_owned();
    }
    format!("#{}", anchor(if page.is_empty() { file } else { page }, heading))
}

fn picture_data(link: &str) -> String {
    let Some((file, bytes)) = PICTURES.iter().find(|(file, _)| *file == link) else { return link.to_owned() };
    let kind = Source::from(file).extension();
    format!("data:image/{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values_of<'a>(attribute: &str, page: &'a str) -> Vec<&'a str> {
        page.split(&format!(" {attribute}=\"")).skip(1).filter_map(|rest| rest.split('"').next()).collect()
    }

    #[test]
    fn it_has_every_page_and_every_link_and_picture_leads_somewhere() {
        let page = whole_page();
        let ids = values_of("id", &page);
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            assert!(!name.ends_with(".md") || ids.contains(&format!("{name}/").as_str()), "{name} is left out");
        }
        assert!(ids.contains(&"atlas-engines.md/each-engines-defaults"));
        let leads_somewhere =
            |link: &&str| link.starts_with("https://") || link.strip_prefix('#').is_some_and(|id| ids.contains(&id));
        let dead: Vec<&str> = values_of("href", &page).into_iter().filter(|link| !leads_somewhere(link)).collect();
        assert_eq!(dead, [""; 0]);
        let missing: Vec<&str> = values_of("src", &page).into_iter().filter(|src| !src.starts_with("data:")).collect();
        assert_eq!(missing, [""; 0]);
    }
}
