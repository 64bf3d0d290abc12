//! How Godot 4 samples a node's textures: as the node says, or its parents, its viewport or the project.

use rustc_hash::FxHashMap;

use super::scenes::{DEEPEST, Object, Scenes};
use super::text::Values;

/// The classes that aren't a `CanvasItem`, apart from those in 3D. Their children inherit only from the viewport.
const PLAIN_CLASSES: [&str; 5] = ["Node", "CanvasLayer", "ParallaxBackground", "WorldEnvironment", "AnimationPlayer"];
const VIEWPORT_CLASSES: [&str; 2] = ["SubViewport", "Window"];

/// How one use of a texture samples it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sampler {
    pub filter: TextureFilter,
    pub repeats: bool,
    pub is_3d: bool,
    /// Whether samples are kept inside the frame, as tile padding does.
    pub is_clamped: bool,
    /// Whether it has a filter clip, which does the same in some versions.
    pub is_clipped: bool,
    pub alpha_test: Option<f32>,
    /// The index of the file that states the filter. With none, it is the project's.
    pub stated_in: Option<usize>,
    /// The index of a file whose value for the filter or the repeat means nothing.
    pub misstated_in: Option<usize>,
}

/// The greater reaches further.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TextureFilter {
    pub has_mips: bool,
    pub is_linear: bool,
    pub is_anisotropic: bool,
}

impl TextureFilter {
    /// From `CanvasItem.TextureFilter`, where 0 is "inherit". `BaseMaterial3D`'s are the same, less one.
    fn from_canvas_item(value: u32) -> Self {
        Self { has_mips: value > 2, is_linear: value.is_multiple_of(2), is_anisotropic: value > 4 }
    }
}

/// A setting of a `CanvasItem` that is inherited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Inherited {
    node_key: &'static str,
    viewport_key: &'static str,
    pub project_key: &'static str,
    /// What a node calls each value of a viewport's or the project's, which are numbered otherwise.
    pub as_node_values: &'static [u32],
    /// As a node calls them.
    default: u32,
    last: u32,
}

pub(super) const FILTER: Inherited = Inherited {
    node_key: "texture_filter",
    viewport_key: "canvas_item_default_texture_filter",
    project_key: "textures/canvas_textures/default_texture_filter",
    as_node_values: &[1, 2, 4, 3],
    default: 2,
    last: 6,
};
pub(super) const REPEAT: Inherited = Inherited {
    node_key: "texture_repeat",
    viewport_key: "canvas_item_default_texture_repeat",
    project_key: "textures/canvas_textures/default_texture_repeat",
    as_node_values: &[1, 2, 3],
    default: 1,
    last: 3,
};
/// Of the repeat modes, only this reads the opposite edge.
const REPEAT_ENABLED: u32 = 2;

/// A value as a node calls it, and the index of the file that states it.
#[derive(Clone, Copy, PartialEq)]
struct Holding {
    /// `None` if it means nothing.
    value: Option<u32>,
    file: Option<usize>,
}

impl Inherited {
    /// `None` if the project's value means nothing.
    pub(super) fn in_project(self, rendering: &Values) -> Option<u32> {
        rendering.get(self.project_key).map_or(Some(self.default), |value| self.as_node_value(value))
    }

    fn as_node_value(self, value: &str) -> Option<u32> {
        self.as_node_values.get(value.parse::<usize>().ok()?).copied()
    }

    /// What one node decides for those below it, if anything. `is_cut_off` is whether a node on the way up was no
    /// `CanvasItem`.
    fn decided_by(self, node: Object<'_>, is_cut_off: &mut bool) -> Option<Holding> {
        let class = node.class();
        if VIEWPORT_CLASSES.contains(&class.as_str()) {
            let stated = node.property(self.viewport_key);
            let value = stated.map_or(Some(self.default), |stated| self.as_node_value(stated.value));
            // The value past the last leaves it to the viewport above.
            *is_cut_off = true;
            return value.map(|value| Holding { value: Some(value), file: Some(node.file) });
        }
        *is_cut_off |= PLAIN_CLASSES.contains(&class.as_str()) || class.ends_with("3D");
        let stated = node.property(self.node_key).filter(|stated| !*is_cut_off && stated.value != "0")?;
        Some(Holding {
            value: stated.value.parse().ok().filter(|value| *value <= self.last),
            file: Some(stated.owner.file),
        })
    }
}

/// Works out each node's sampler.
pub(super) struct Samplers<'a> {
    rendering: &'a Values,
    /// For each scene, the nodes that are instances of it.
    instances: FxHashMap<usize, Vec<Object<'a>>>,
    /// What holds at the first node of a scene, wherever the scene is used.
    at_roots: FxHashMap<(usize, Inherited, bool), Vec<Holding>>,
}

impl<'a> Samplers<'a> {
    pub(super) fn new(scenes: &'a Scenes, rendering: &'a Values) -> Self {
        let mut instances: FxHashMap<usize, Vec<Object<'a>>> = FxHashMap::default();
        for node in scenes.nodes() {
            if let Some(scene) = node.instanced_scene() {
                instances.entry(scene).or_default().push(node);
            }
        }
        Self { rendering, instances, at_roots: FxHashMap::default() }
    }

    /// Where a scene is used in several places, it is the one that reaches furthest.
    pub(super) fn for_node(&mut self, node: Object<'a>) -> Sampler {
        let class = node.class();
        if class.ends_with("3D") || matches!(class.as_str(), "Decal" | "MeshInstance" | "GridMap") {
            return Sampler::in_3d(node);
        }
        let filters = self.holding_at(node, FILTER, false, 0);
        let repeats = self.holding_at(node, REPEAT, false, 0);
        let filter_of = |holding: &Holding| TextureFilter::from_canvas_item(holding.value.unwrap_or(FILTER.default));
        let furthest = filters.iter().max_by_key(|holding| filter_of(holding));
        Sampler {
            filter: furthest.map(filter_of).unwrap_or_default(),
            repeats: repeats.iter().any(|holding| holding.value == Some(REPEAT_ENABLED)),
            stated_in: furthest.and_then(|holding| holding.file),
            misstated_in: filters.iter().chain(&repeats).find(|holding| holding.value.is_none()).and_then(|it| it.file),
            ..Sampler::default()
        }
    }

    fn holding_at(&mut self, node: Object<'a>, setting: Inherited, mut is_cut_off: bool, depth: usize) -> Vec<Holding> {
        let mut node = node;
        while let Some(parent) = node.parent() {
            if let Some(holding) = setting.decided_by(node, &mut is_cut_off) {
                return vec![holding];
            }
            node = parent;
        }
        let key = (node.file, setting, is_cut_off);
        if let Some(known) = self.at_roots.get(&key) {
            return known.clone();
        }
        self.at_roots.insert(key, Vec::new());
        // An instance has the first node's properties, unless it overrides them.
        let instances = self.instances.get(&node.file).filter(|_| depth < DEEPEST).cloned().unwrap_or_default();
        let mut all = Vec::new();
        for holding in instances.into_iter().flat_map(|used| self.holding_at(used, setting, is_cut_off, depth + 1)) {
            if all.iter().all(|other: &Holding| other.value != holding.value) {
                all.push(holding);
            }
        }
        if all.is_empty() {
            let in_project = Holding { value: setting.in_project(self.rendering), file: None };
            all.push(setting.decided_by(node, &mut is_cut_off).unwrap_or(in_project));
        }
        self.at_roots.insert(key, all.clone());
        all
    }
}

impl Sampler {
    /// That of a 2D node that inherits everything from the project.
    pub(super) fn from_project(rendering: &Values) -> Self {
        Self {
            filter: TextureFilter::from_canvas_item(FILTER.in_project(rendering).unwrap_or(FILTER.default)),
            repeats: REPEAT.in_project(rendering) == Some(REPEAT_ENABLED),
            ..Self::default()
        }
    }

    /// That of a material with its default settings.
    pub(super) fn usual_in_3d() -> Self {
        let filter = TextureFilter { has_mips: true, is_linear: true, is_anisotropic: false };
        Self { filter, is_3d: true, ..Self::default() }
    }

    /// That of a 3D node or a material. Neither inherits.
    pub(super) fn in_3d(object: Object<'_>) -> Self {
        const USUAL_CUTOFF: f32 = 0.5;
        let is = |key: &str, value: &str| object.property(key).is_some_and(|stated| stated.value == value);
        let mut sampler = Self { stated_in: Some(object.file), ..Self::usual_in_3d() };
        if let Some(stated) = object.property("texture_filter") {
            match stated.value.parse::<u32>().ok().filter(|value| *value < FILTER.last) {
                Some(value) => sampler.filter = TextureFilter::from_canvas_item(value + 1),
                None => sampler.misstated_in = Some(stated.owner.file),
            }
        }
        sampler.repeats = !object.is_node() && !is("texture_repeat", "false");
        let discards = if object.is_node() { is("alpha_cut", "1") } else { is("transparency", "2") };
        let cutoff = object.property("alpha_scissor_threshold").and_then(|stated| stated.value.parse().ok());
        sampler.alpha_test = discards.then(|| cutoff.unwrap_or(USUAL_CUTOFF).clamp(0.0, 1.0));
        sampler
    }
}
