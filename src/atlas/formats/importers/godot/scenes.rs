//! A project's scenes and resources, and following the references between them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::text::{self, Document, Section};
use crate::atlas::formats::images::is_image;
use crate::support::{Error, Source};

/// The path of a scene's first node.
const ROOT_NODE: &str = ".";
/// The id that stands for a `.tres` file's own resource.
const MAIN_RESOURCE: &str = "";
/// How far scenes and textures may be nested. It stops a file that includes itself.
pub(super) const DEEPEST: usize = 32;

/// A `.tscn` or `.tres` file.
pub(super) struct SceneFile {
    pub path: PathBuf,
    /// The files that it refers to, by id.
    pub externals: BTreeMap<String, PathBuf>,
    resources: BTreeMap<String, Section>,
    /// By their paths from the first.
    nodes: BTreeMap<String, Section>,
    pub damage: Option<Error>,
}

impl SceneFile {
    /// `root` is the folder that `res://` stands for, if it is known.
    pub(super) fn read(path: PathBuf, root: Option<&Path>) -> Self {
        let Document { sections, damage } = Document::read(&Source::from(&path));
        let mut file =
            Self { path, externals: BTreeMap::new(), resources: BTreeMap::new(), nodes: BTreeMap::new(), damage };
        let mut main_type = None;
        for mut section in sections {
            let id = section.attribute("id").unwrap_or_default();
            match section.kind.as_str() {
                "gd_resource" => main_type = section.attributes.remove_entry("type"),
                "ext_resource" => {
                    let target = section.attribute("path").and_then(|stated| locate(&file.path, root, &stated));
                    file.externals.extend(target.map(|target| (id, target)));
                }
                "sub_resource" => drop(file.resources.insert(id, section)),
                "resource" => {
                    section.attributes.extend(main_type.take());
                    file.resources.insert(MAIN_RESOURCE.to_owned(), section);
                }
                "node" => drop(file.nodes.insert(node_path(&section), section)),
                _ => {}
            }
        }
        file
    }
}

/// With no root known, it is whichever folder above `file` has the path.
pub(super) fn locate(file: &Path, root: Option<&Path>, stated: &str) -> Option<PathBuf> {
    let from = |folder: &Path, path: &str| Source::from(folder.join("_")).sibling(path)?.real_path();
    match (stated.strip_prefix("res://"), root) {
        (Some(path), Some(root)) => from(root, path),
        (Some(path), None) => file.ancestors().skip(1).find_map(|folder| from(folder, path)),
        (None, _) => from(file.parent()?, stated),
    }
}

fn node_path(node: &Section) -> String {
    let name = node.attribute("name").unwrap_or_default();
    match node.attribute("parent") {
        None => ROOT_NODE.to_owned(),
        Some(parent) if parent == ROOT_NODE => name,
        Some(parent) => format!("{parent}/{name}"),
    }
}

/// All the files of a project.
pub(super) struct Scenes {
    pub files: Vec<SceneFile>,
    by_path: FxHashMap<PathBuf, usize>,
}

/// A node or a resource.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    scenes: &'a Scenes,
    /// An index into their files.
    pub file: usize,
    /// A node's path, or a resource's id.
    pub id: &'a str,
    pub section: &'a Section,
}

/// A property's value, with the object that states it.
#[derive(Clone, Copy)]
pub(super) struct Property<'a> {
    pub owner: Object<'a>,
    pub value: &'a str,
}

/// What a property refers to.
pub(super) enum Target<'a> {
    Image(&'a Path),
    Resource(Object<'a>),
}

impl Scenes {
    pub(super) fn new(files: Vec<SceneFile>) -> Self {
        let by_path = files.iter().enumerate().map(|(index, file)| (file.path.clone(), index)).collect();
        Self { files, by_path }
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Object<'_>> {
        (0..self.files.len()).flat_map(|file| self.objects(file, &self.files[file].nodes))
    }

    pub(super) fn resources_in(&self, file: usize) -> impl Iterator<Item = Object<'_>> {
        self.objects(file, &self.files[file].resources)
    }

    fn objects<'a>(&'a self, file: usize, all: &'a BTreeMap<String, Section>) -> impl Iterator<Item = Object<'a>> {
        all.iter().map(move |(id, section)| Object { scenes: self, file, id, section })
    }

    fn node(&self, file: usize, path: &str) -> Option<Object<'_>> {
        let (id, section) = self.files[file].nodes.get_key_value(path)?;
        Some(Object { scenes: self, file, id, section })
    }

    fn resource(&self, file: usize, id: &str) -> Option<Object<'_>> {
        let (id, section) = self.files[file].resources.get_key_value(id)?;
        Some(Object { scenes: self, file, id, section })
    }
}

impl<'a> Object<'a> {
    /// Its class, such as `Sprite2D`.
    pub(super) fn class(self) -> String {
        self.with_bases().find_map(|object| object.section.attribute("type")).unwrap_or_default()
    }

    /// Its own, or that of the node that it is an instance of.
    pub(super) fn property(self, key: &str) -> Option<Property<'a>> {
        self.with_bases().find_map(|owner| Some(Property { owner, value: owner.section.properties.get(key)? }))
    }

    pub(super) fn is_on(self, key: &str) -> bool {
        self.property(key).is_some_and(|property| property.value == "true")
    }

    pub(super) fn own_properties(self) -> impl Iterator<Item = (&'a str, Property<'a>)> {
        self.section.properties.iter().map(move |(key, value)| (key.as_str(), Property { owner: self, value }))
    }

    pub(super) fn is_node(self) -> bool {
        self.section.kind == "node"
    }

    /// What the editor calls it. A `.tres` file's own resource has no name.
    pub(super) fn name(self) -> String {
        if self.id == ROOT_NODE { self.section.attribute("name").unwrap_or_default() } else { self.id.to_owned() }
    }

    /// The nearest node above it that its scene lists. `None` for the first node.
    pub(super) fn parent(self) -> Option<Self> {
        let mut paths = self.id.rmatch_indices('/').map(|(slash, _)| &self.id[..slash]).chain([ROOT_NODE]);
        paths.find_map(|path| self.scenes.node(self.file, path)).filter(|_| self.id != ROOT_NODE)
    }

    /// The index of the scene that this node is an instance of.
    pub(super) fn instanced_scene(self) -> Option<usize> {
        let id = text::arguments(self.section.attributes.get("instance")?, "ExtResource").next()?;
        self.scenes.by_path.get(self.external(id)?).copied()
    }

    fn with_bases(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |object| object.base()).take(DEEPEST)
    }

    /// The node of another scene that this one overrides.
    fn base(self) -> Option<Self> {
        if self.section.attributes.contains_key("type") || !self.is_node() {
            return None;
        }
        let mut upwards = std::iter::successors(Some(self), |node| node.parent());
        let (instance, scene) = upwards.find_map(|node| Some((node, node.instanced_scene()?)))?;
        let path = match instance.id {
            same if same == self.id => ROOT_NODE,
            ROOT_NODE => self.id,
            above => &self.id[above.len() + 1..],
        };
        self.scenes.node(scene, path)
    }

    fn external(self, id: &str) -> Option<&'a PathBuf> {
        self.scenes.files[self.file].externals.get(id.trim_matches('"'))
    }
}

impl<'a> Property<'a> {
    /// The images and resources that it refers to.
    pub(super) fn targets(self) -> impl Iterator<Item = Target<'a>> {
        let Object { scenes, file, .. } = self.owner;
        let external = move |id: &str| {
            let path = self.owner.external(id)?;
            match scenes.by_path.get(path) {
                Some(other) => scenes.resource(*other, MAIN_RESOURCE).map(Target::Resource),
                None => is_image(&path.into()).then_some(Target::Image(path)),
            }
        };
        let internal = move |id: &str| scenes.resource(file, id.trim_matches('"')).map(Target::Resource);
        let externals = text::arguments(self.value, "ExtResource").filter_map(external);
        externals.chain(text::arguments(self.value, "SubResource").filter_map(internal))
    }
}
