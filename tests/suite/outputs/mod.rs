//! No output costs the user a file.

mod folders;
#[cfg(all(unix, feature = "cli"))]
mod interrupts;
mod paths;

use std::collections::BTreeMap;
use std::path::Path;

/// Every file's content and every folder, hidden or not, by its path from `folder`.
pub fn tree(folder: &Path) -> BTreeMap<String, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter().map(Result::unwrap);
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    entries.map(|entry| (name(entry.path()), std::fs::read(entry.path()).ok())).collect()
}

/// The names directly in `folder`, less the hidden ones, in order.
pub fn listed(folder: &Path) -> Vec<String> {
    tree(folder).into_keys().filter(|name| !name.starts_with('.') && !name.contains('/')).collect()
}

pub fn copy_tree(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for (name, content) in tree(from) {
        match content {
            Some(content) => std::fs::write(to.join(name), content).unwrap(),
            None => std::fs::create_dir_all(to.join(name)).unwrap(),
        }
    }
}
