//! The views that the user has kept, for each world. They are stored with the preferences.

use std::collections::BTreeMap;

use crate::world::{Dimension, View, WorldSource};

/// Stored as JSON: a list of views for each world, by [`key_of`]. Those keys must stay as they are.
#[derive(Clone, Default)]
pub(crate) struct Bookmarks {
    by_world: BTreeMap<String, Vec<View>>,
    /// The key of the world that is open.
    open: String,
}

impl Bookmarks {
    /// Without any view that is unsound.
    pub(crate) fn from_stored(text: &str) -> Self {
        let mut by_world: BTreeMap<String, Vec<View>> = serde_json::from_str(text).unwrap_or_default();
        for views in by_world.values_mut() {
            views.retain(|view| View::new(view.eye, view.forward).is_ok());
        }
        Self { by_world, open: String::new() }
    }

    pub(crate) fn stored(&self) -> Option<String> {
        let kept: BTreeMap<_, _> = self.by_world.iter().filter(|(_, views)| !views.is_empty()).collect();
        serde_json::to_string(&kept).ok()
    }

    pub(crate) fn turn_to(&mut self, source: &WorldSource) {
        self.open = key_of(source);
    }

    /// Those of the open world.
    pub(crate) fn views(&self) -> &[View] {
        self.by_world.get(&self.open).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn views_mut(&mut self) -> &mut Vec<View> {
        self.by_world.entry(self.open.clone()).or_default()
    }
}

/// The same however the path is spelled, and for a save's folder and its `level.dat`.
fn key_of(source: &WorldSource) -> String {
    let Some(path) = &source.path else {
        return format!("{} {}", source.generate.map(|kind| kind.to_string()).unwrap_or_default(), source.seed);
    };
    let mut path = path.canonicalize().unwrap_or_else(|_| path.clone());
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dat")) {
        path.pop();
    }
    match source.dimension {
        Dimension::Overworld => path.display().to_string(),
        other => format!("{} {other}", path.display()),
    }
}
