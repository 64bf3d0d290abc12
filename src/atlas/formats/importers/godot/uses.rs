//! Every place where a project draws an image, found by following each node's references.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::cut::{Cut, Region};
use super::sampler::{Sampler, Samplers};
use super::scenes::{DEEPEST, Object, Property, Scenes, Target};
use super::text::{self, Values};
use crate::support::Result;

const SPRITE_CLASSES: [&str; 3] = ["Sprite", "Sprite2D", "Sprite3D"];
const MATERIAL_CLASSES: [&str; 3] = ["StandardMaterial3D", "ORMMaterial3D", "SpatialMaterial"];
/// Those that draw all of a texture, or all of their `region_rect`.
const WHOLE_CLASSES: [&str; 17] = [
    "AnimatedTexture",
    "Button",
    "CheckBox",
    "CheckButton",
    "Decal",
    "Light2D",
    "Line2D",
    "NinePatchRect",
    "PointLight2D",
    "SpriteFrames",
    "StyleBoxTexture",
    "TextureButton",
    "TextureProgress",
    "TextureProgressBar",
    "TextureRect",
    "Theme",
    "TouchScreenButton",
];

/// One node's or resource's use of an image.
pub(super) struct Use {
    /// The index of the file that it is in.
    pub file: usize,
    /// The node or resource, as the editor calls it.
    pub name: String,
    pub cut: Result<Cut, String>,
    pub sampler: Sampler,
}

pub(super) type UsesByImage = FxHashMap<PathBuf, Vec<Use>>;

pub(super) fn find(scenes: &Scenes, rendering: &Values) -> UsesByImage {
    let mut walk = Walk { scenes, uses: UsesByImage::default(), reached: FxHashMap::default() };
    let mut samplers = Samplers::new(scenes, rendering);
    for node in scenes.nodes().filter(|node| may_draw(*node)) {
        walk.visit(node, samplers.for_node(node), 0);
    }
    // Scripts load the rest. A file's own resource comes first, and leads to those inside it.
    for resource in (0..scenes.files.len()).flat_map(|file| scenes.resources_in(file)) {
        if !walk.reached.contains_key(&(resource.file, resource.id)) {
            walk.visit_resource(resource, Sampler::from_project(rendering), 0);
        }
    }
    walk.uses
}

/// Whether a node states anything of a texture. An instance that doesn't is covered by its own scene.
fn may_draw(node: Object<'_>) -> bool {
    let changes_sprite = |key: &str| ["hframes", "vframes", "region_", "texture_"].iter().any(|it| key.starts_with(it));
    node.own_properties().any(|(key, property)| changes_sprite(key) || property.targets().next().is_some())
}

/// What a texture shows.
#[derive(Clone, Copy)]
struct Texture<'a> {
    image: &'a Path,
    region: Region,
    is_clipped: bool,
}

struct Walk<'a> {
    scenes: &'a Scenes,
    uses: UsesByImage,
    /// For each resource by its file and id, the samplers that it was visited with.
    reached: FxHashMap<(usize, &'a str), Vec<Sampler>>,
}

impl<'a> Walk<'a> {
    fn visit_resource(&mut self, resource: Object<'a>, sampler: Sampler, depth: usize) {
        let is_material = MATERIAL_CLASSES.contains(&resource.class().as_str());
        let sampler = if is_material { Sampler::in_3d(resource) } else { sampler };
        let alike = Sampler { stated_in: None, ..sampler };
        let earlier = self.reached.entry((resource.file, resource.id)).or_default();
        if !earlier.contains(&alike) && depth < DEEPEST {
            earlier.push(alike);
            self.visit(resource, sampler, depth + 1);
        }
    }

    fn visit(&mut self, object: Object<'a>, mut sampler: Sampler, depth: usize) {
        let class = object.class();
        match class.as_str() {
            sprite if SPRITE_CLASSES.contains(&sprite) => self.visit_sprite(object, sampler, depth),
            "AtlasTexture" | "CanvasTexture" => {
                if let Some(texture) = self.texture(Target::Resource(object), 0) {
                    let cut = Region::stated_by(object, "region").map(|_| Cut::region(texture.region));
                    self.add(object, object.name(), texture, cut, sampler);
                }
            }
            "TileSetAtlasSource" => {
                sampler.is_clamped = object.property("use_texture_padding").is_none_or(|it| it.value != "false");
                if let Some(texture) = self.texture_in(object.property("texture")) {
                    self.add(object, object.name(), texture, Cut::of_atlas_source(object, texture.region), sampler);
                }
            }
            particles if particles.ends_with("Particles2D") => {
                if let Some(texture) = self.texture_in(object.property("texture")) {
                    self.add(object, object.name(), texture, Cut::of_particles(object, texture.region), sampler);
                }
            }
            _ => {
                for (key, property) in object.own_properties() {
                    match key.strip_suffix("/texture").filter(|_| class == "TileSet") {
                        Some(id) => self.visit_old_tile(id, property, sampler),
                        None => self.visit_targets(property, WHOLE_CLASSES.contains(&class.as_str()), sampler, depth),
                    }
                }
            }
        }
    }

    fn visit_targets(&mut self, property: Property<'a>, draws_whole: bool, sampler: Sampler, depth: usize) {
        let owner = property.owner;
        for target in property.targets() {
            match target {
                Target::Resource(resource) => self.visit_resource(resource, sampler, depth),
                Target::Image(image) => {
                    let region = Region::stated_by(owner, "region_rect");
                    let cut = if draws_whole { region.map(Cut::region) } else { Ok(Cut::Unknown) };
                    self.add(owner, owner.name(), Texture::whole(image), cut, sampler);
                }
            }
        }
    }

    fn visit_old_tile(&mut self, id: &str, property: Property<'a>, sampler: Sampler) {
        if let Some(texture) = self.texture_in(Some(property)) {
            let cut = Cut::of_old_tile(property.owner, id, texture.region);
            self.add(property.owner, format!("tile {id}"), texture, cut, sampler);
        }
    }

    fn visit_sprite(&mut self, sprite: Object<'a>, mut sampler: Sampler, depth: usize) {
        for (_, property) in sprite.own_properties().filter(|(key, _)| *key != "texture") {
            self.visit_targets(property, false, sampler, depth);
        }
        let Some(stated) = sprite.property("texture") else { return };
        let has_region = sprite.is_on("region_enabled");
        if !has_region && Cut::of_sprite(sprite, Region::default()).is_ok_and(|cut| cut.is_whole()) {
            // The texture decides, and may be an `AtlasTexture`.
            match stated.targets().next() {
                Some(Target::Resource(resource)) => return self.visit_resource(resource, sampler, depth),
                Some(Target::Image(_)) | None => {}
            }
        }
        let Some(texture) = self.texture_in(Some(stated)) else { return };
        let mut regions = vec![Ok(Region::default())];
        if has_region {
            sampler.is_clipped = sprite.is_on("region_filter_clip_enabled");
            regions = vec![Region::stated_by(sprite, "region_rect")];
            regions.extend(self.animated_regions(sprite));
        }
        for region in regions {
            let cut = region.and_then(|region| Cut::of_sprite(sprite, texture.region.narrowed(region)));
            self.add(sprite, sprite.name(), texture, cut, sampler);
        }
    }

    /// The values that its scene's animations give to a sprite's `region_rect`.
    fn animated_regions(&self, sprite: Object<'a>) -> Vec<Result<Region>> {
        let own_name = sprite.section.attribute("name").unwrap_or_default();
        let is_own = |path: &str| {
            let node = path.split_once(":region_rect\"").and_then(|(node, _)| node.rsplit(['/', '"']).next());
            node.is_some_and(|node| node == own_name || node == sprite.id)
        };
        let mut regions = Vec::new();
        for animation in self.scenes.resources_in(sprite.file).filter(|resource| resource.class() == "Animation") {
            for (key, _) in animation.own_properties().filter(|(_, path)| is_own(path.value)) {
                let keys = animation.property(&key.replace("/path", "/keys")).map_or("", |keys| keys.value);
                regions.extend(text::arguments(keys, "Rect2").map(Region::parse));
            }
        }
        regions
    }

    fn texture_in(&mut self, property: Option<Property<'a>>) -> Option<Texture<'a>> {
        self.texture(property?.targets().next()?, 0)
    }

    /// Follows an `AtlasTexture` or a `CanvasTexture` to its image.
    fn texture(&mut self, target: Target<'a>, depth: usize) -> Option<Texture<'a>> {
        let resource = match target {
            Target::Image(image) => return Some(Texture::whole(image)),
            Target::Resource(resource) if depth < DEEPEST => resource,
            Target::Resource(_) => return None,
        };
        self.reached.entry((resource.file, resource.id)).or_default();
        let inner = resource.property("atlas").or_else(|| resource.property("diffuse_texture"))?;
        let inner = self.texture(inner.targets().next()?, depth + 1)?;
        let region = inner.region.narrowed(Region::stated_by(resource, "region").unwrap_or_default());
        Some(Texture { region, is_clipped: resource.is_on("filter_clip"), ..inner })
    }

    fn add(&mut self, user: Object<'a>, name: String, texture: Texture<'a>, cut: Result<Cut>, mut sampler: Sampler) {
        // Only the canvas clips.
        sampler.is_clipped = (sampler.is_clipped || texture.is_clipped) && !sampler.is_3d;
        let cut = cut.map_err(|error| error.to_string());
        self.uses.entry(texture.image.to_owned()).or_default().push(Use { file: user.file, name, cut, sampler });
    }
}

impl<'a> Texture<'a> {
    fn whole(image: &'a Path) -> Self {
        Self { image, region: Region::default(), is_clipped: false }
    }
}
