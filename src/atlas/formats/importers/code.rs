//! The engine that a game's code is built on, for engines that keep no import settings.

use std::path::Path;

use serde_json::Value;

use super::glance::text_of;
use crate::atlas::Engine;
use crate::support::source::listing::Listing;

/// Each web engine's package, which is also how its script's name starts.
const PACKAGES: [(&str, Engine); 3] = [("phaser", Engine::Phaser), ("pixi.js", Engine::Pixi), ("three", Engine::Three)];
/// What marks the top of a game, from the surest. A Gradle build has one `settings.gradle`, above all its modules.
const TOP_MARKS: [&str; 6] =
    [".git", "package.json", "settings.gradle", "settings.gradle.kts", "build.gradle", "pom.xml"];
/// The files of a Gradle or Maven build.
const JAVA_BUILDS: [&str; 3] = ["build.gradle", "build.gradle.kts", "pom.xml"];
/// What those of a libGDX game depend on.
const LIBGDX_GROUP: &str = "com.badlogicgames.gdx";

/// The engine of the nearest folder that names any, at or above this one. `None` if that folder names several.
///
/// Only a git repository or a package is searched: outside one, a neighbouring game may have nothing to do with it.
pub(crate) fn engine_around(folder: &Path) -> Option<Engine> {
    let top_with = |mark: &str| folder.ancestors().find(|above| above.join(mark).exists());
    let top = TOP_MARKS.into_iter().find_map(top_with)?;
    let inside = folder.ancestors().take_while(|above| above.starts_with(top));
    let named = inside.map(engines_named_in).find(|engines| !engines.is_empty())?;
    named.iter().all(|engine| *engine == named[0]).then_some(named[0])
}

fn engines_named_in(folder: &Path) -> Vec<Engine> {
    let in_folder = engines_of_files_in(folder);
    if !in_folder.is_empty() {
        return in_folder;
    }
    // A game's code often has a folder of its own, beside that of its assets.
    let subfolders = Listing::read(folder).map(|listing| listing.folders.clone()).unwrap_or_default();
    subfolders.iter().flat_map(|name| engines_of_files_in(&folder.join(name))).collect()
}

fn engines_of_files_in(folder: &Path) -> Vec<Engine> {
    let manifest: Value = serde_json::from_str(&text_of(folder.join("package.json"))).unwrap_or_default();
    let page = text_of(folder.join("index.html"));
    let is_used = |package: &str| depends_on(&manifest, package) || loads_script(&page, package);
    let mut engines: Vec<Engine> =
        PACKAGES.iter().filter(|(package, _)| is_used(package)).map(|(_, engine)| *engine).collect();
    if JAVA_BUILDS.iter().any(|build| text_of(folder.join(build)).contains(LIBGDX_GROUP)) {
        engines.push(Engine::Libgdx);
    }
    engines
}

fn depends_on(manifest: &Value, package: &str) -> bool {
    ["dependencies", "devDependencies"].iter().any(|list| manifest[list].get(package).is_some())
}

/// Whether a page names a script such as `phaser.min.js` or `three.module.js`.
fn loads_script(page: &str, package: &str) -> bool {
    let stem = package.trim_end_matches(".js");
    let is_its_script = |name: &str| name.split('.').next() == Some(stem) && name.ends_with("js") && name != stem;
    let sources = page.split("<script").skip(1).filter_map(|script| script.split("</script").next());
    sources.flat_map(|script| script.split(['/', '"', '\''])).any(is_its_script)
}
