//! Telling the kinds of metadata file apart, by name and then by content.

use std::io::{Read, Seek, SeekFrom};

use crate::atlas::formats::edit::Record;
use crate::atlas::formats::importers::godot;
use crate::atlas::formats::metadata::fonts::{bmfont, msdf};
use crate::atlas::formats::metadata::tilesets::{ldtk, tiled};
use crate::atlas::formats::metadata::{gdx, json, plist, starling, unity};
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::OriginalFile;
use crate::atlas::{Sheet, formats};
use crate::support::{Result, Source};

/// Reads one kind of file. It adds no page if the file is well formed but describes no atlas.
pub(super) type Reader = fn(&mut Sheet, OriginalFile, &mut PageReader<'_>) -> Result<()>;

/// A kind of JSON other than TexturePacker's.
struct JsonDialect {
    /// A key that every such file has somewhere.
    mark: &'static str,
    /// A key of its outermost object.
    top_key: &'static str,
    read: Reader,
}

const JSON_DIALECTS: [JsonDialect; 4] = [
    JsonDialect { mark: "\"tilewidth\"", top_key: "tilewidth", read: tiled::read },
    JsonDialect { mark: "\"tileGridSize\"", top_key: "defs", read: ldtk::read },
    JsonDialect { mark: "\"xadvance\"", top_key: "chars", read: bmfont::read },
    JsonDialect { mark: "\"atlasBounds\"", top_key: "atlas", read: msdf::read },
];

/// The ending by which this is a metadata file, if it is one.
pub(crate) fn metadata_extension(file: &Source) -> Option<&'static str> {
    let name = file.file_name().to_lowercase();
    let is_ending = |extension: &&str| name.strip_suffix(*extension).is_some_and(|stem| stem.ends_with('.'));
    formats::METADATA_EXTENSIONS.iter().copied().find(is_ending)
}

pub(super) fn reader_for(original: &OriginalFile) -> Reader {
    let text = original.text();
    match metadata_extension(&original.source).unwrap_or_default() {
        "atlas" | "atlas.txt" => gdx::read,
        "plist" => plist::read,
        "meta" => unity::read,
        "tsx" | "tmx" | "tsj" | "tmj" => tiled::read,
        "ldtk" => ldtk::read,
        "tres" | "tscn" => godot::read_frames,
        "fnt" => bmfont::read,
        "xml" if text.contains("<TextureAtlas") => starling::read,
        "xml" if text.contains("<chars") => bmfont::read,
        "xml" if text.contains("<tileset") => tiled::read,
        "xml" => starling::read,
        _ => json_dialect(text).unwrap_or(json::read),
    }
}

fn json_dialect(text: &str) -> Option<Reader> {
    let is_it = |dialect: &&JsonDialect| {
        text.contains(dialect.mark) && Record::from_json(text.trim()).is_ok_and(|root| root.has(dialect.top_key))
    };
    JSON_DIALECTS.iter().find(is_it).map(|dialect| dialect.read)
}

/// Whether a file that can't be read was meant as an atlas's. Other programs keep their own JSON and XML under an
/// image's name: libGDX's `skin.json` isn't even valid, and a `.tsx` may be TypeScript.
pub(super) fn was_meant_as_metadata(file: &Source) -> bool {
    const WORDS: [&str; 7] = ["\"frame", "\"meta\"", "\"textures\"", "TextureAtlas", "tilewidth", "xadvance", "glyphs"];
    /// Too little to tell by.
    const SHORT: usize = 32;
    if !matches!(file.extension().as_str(), "json" | "xml" | "tsx") {
        return true;
    }
    let Ok(original) = OriginalFile::read(file) else { return true };
    original.text().len() < SHORT || WORDS.iter().any(|word| original.text().contains(word))
}

/// Whether this is a tileset, a map or a font, which are seldom named after their images. Only its ends are read.
pub(super) fn may_name_any_image(file: &Source) -> bool {
    const WORDS: [&str; 5] = ["tilewidth", "tiledversion", "LDtk", "xadvance", "scaleW"];
    match file.extension().as_str() {
        "tmx" | "tsj" | "tmj" | "ldtk" | "fnt" => true,
        // TypeScript has `.tsx` files too.
        "json" | "xml" | "tsx" => ends_of(file).is_ok_and(|ends| WORDS.iter().any(|word| ends.contains(word))),
        _ => false,
    }
}

/// Its first and last bytes, without the zeros of UTF-16.
fn ends_of(file: &Source) -> Result<String> {
    const END_BYTES: u64 = 2048;
    let mut reader = file.open()?;
    let mut bytes = Vec::new();
    reader.by_ref().take(END_BYTES).read_to_end(&mut bytes)?;
    reader.seek(SeekFrom::Start(file.byte_len()?.saturating_sub(END_BYTES)))?;
    reader.take(END_BYTES).read_to_end(&mut bytes)?;
    bytes.retain(|byte| *byte != 0);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
