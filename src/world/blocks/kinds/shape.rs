//! A block's shape, from its name and its state.
//!
//! Every shape stays inside its block, so culling can treat them all as cubes.

use glam::{U8Vec3, u8vec3};

/// Shapes are measured in eighths of a block.
pub(crate) const FULL: u8 = 8;

/// The lowest and the highest corner of a box.
pub(crate) type Part = [U8Vec3; 2];

/// Gives the value of a property, such as `top` for `half`.
pub(crate) type State<'a, 'value> = &'a dyn Fn(&str) -> Option<&'value str>;

/// The boxes that a block is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape([Option<Part>; Self::MOST_PARTS]);

/// All that a state can decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// A full cube that hides what is behind it.
    Opaque,
    SeeThrough(Shape),
}

/// Blocks whose states work alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Fixed(Shape),
    Slab,
    Stairs,
    Snow,
    Piston,
    Fence,
    Wall,
    Pane,
    Gate,
    Door,
    Trapdoor,
    /// Flat against the block behind it.
    Hung,
    Vine,
}

const WHOLE: Part = [U8Vec3::ZERO, U8Vec3::splat(FULL)];
/// Clockwise from above.
const SIDES: [&str; 4] = ["north", "east", "south", "west"];

const LAYERS: &str = "carpet rail pressure_plate lily_pad redstone_wire repeater comparator petals litter lichen \
    sculk_vein frogspawn wildflowers";
const LOW: &str = "_bed campfire stonecutter cake daylight_detector sculk_sensor shrieker";
const POSTS: &str = "grass fern bush sapling flower tulip poppy dandelion daisy orchid allium bluet lil peony mushroom \
    fungus roots sprouts wheat carrots potatoes torch lantern candle sign banner button lever pointed coral pickle _bud \
    cluster cobweb tripwire fire potted dripleaf blossom _stem _rose nether_wart _skull brewing_stand";
const STALKS: &str = "sugar_cane bamboo vines chain _rod";

impl Shape {
    pub(crate) const MOST_PARTS: usize = 3;
    pub(crate) const CUBE: Self = Self::single(WHOLE);

    const fn single(part: Part) -> Self {
        Self([Some(part), None, None])
    }

    pub(crate) fn parts(self) -> impl Iterator<Item = Part> {
        self.0.into_iter().flatten()
    }
}

impl Family {
    /// By the words in its name, so that the blocks of mods look about right too.
    pub(super) fn of(name: &str) -> Self {
        let has = |words: &str| words.split_whitespace().any(|word| name.contains(word));
        let fixed = |part| Self::Fixed(Shape::single(part));
        match name.rsplit(['_', ':']).next().unwrap_or(name) {
            "slab" => Self::Slab,
            "stairs" => Self::Stairs,
            "fence" => Self::Fence,
            "wall" => Self::Wall,
            "pane" | "bars" => Self::Pane,
            "gate" => Self::Gate,
            "door" => Self::Door,
            "trapdoor" => Self::Trapdoor,
            "vine" => Self::Vine,
            "leaves" | "path" | "block" | "planks" => fixed(WHOLE),
            _ if name == "snow" => Self::Snow,
            _ if name == "piston" || name == "sticky_piston" => Self::Piston,
            _ if has("ladder wall_sign wall_banner") => Self::Hung,
            _ if has(LAYERS) => fixed(between(WHOLE, 0, 1)),
            _ if has(LOW) => fixed(between(WHOLE, 0, 4)),
            _ if has("chest") => fixed(between(post(1, 7), 0, 7)),
            _ if has(POSTS) => fixed(between(post(3, 5), 0, 4)),
            _ if has(STALKS) => fixed(post(3, 5)),
            _ => fixed(WHOLE),
        }
    }

    pub(super) fn has_states(self) -> bool {
        !matches!(self, Self::Fixed(_))
    }

    pub(super) fn form(self, state: State<'_, '_>) -> Form {
        let is = |property: &str, value: &str| state(property) == Some(value);
        let facing = || SIDES.iter().position(|side| is("facing", side)).unwrap_or(0);
        let level = |is_top: bool, height: u8| {
            if is_top { between(WHOLE, FULL - height, FULL) } else { between(WHOLE, 0, height) }
        };
        Form::SeeThrough(match self {
            Self::Fixed(shape) => shape,
            Self::Slab if is("type", "double") => return Form::Opaque,
            Self::Slab => Shape::single(level(is("type", "top"), 4)),
            Self::Snow => match state("layers").and_then(|layers| layers.parse().ok()) {
                Some(FULL) => return Form::Opaque,
                layers => Shape::single(level(false, layers.unwrap_or(1).clamp(1, FULL))),
            },
            Self::Piston if is("extended", "false") => return Form::Opaque,
            Self::Piston => Shape::CUBE,
            Self::Stairs => {
                let is_top = is("half", "top");
                stairs(level(is_top, 4), level(!is_top, 4), facing(), state("shape"))
            }
            Self::Fence => joined(post(3, 5), between(post(3, 4), 4, 7), state),
            Self::Wall => joined(post(2, 6), between(post(3, 5), 0, 7), state),
            // Before 1.13 a save doesn't say what a pane joins.
            Self::Pane if state("north").is_none() => joined(post(3, 4), post(3, 4), &|_| Some("true")),
            Self::Pane => joined(post(3, 4), post(3, 4), state),
            Self::Gate => Shape::single(reaching(between(post(3, 5), 3, 7), facing() + 1, [true, true])),
            Self::Door if !is("open", "true") => Shape::single(against(WHOLE, facing() + 2, 1)),
            Self::Door => Shape::single(against(WHOLE, facing() + if is("hinge", "right") { 1 } else { 3 }, 1)),
            Self::Trapdoor if !is("open", "true") => Shape::single(level(is("half", "top"), 1)),
            Self::Trapdoor | Self::Hung => Shape::single(against(WHOLE, facing() + 2, 1)),
            Self::Vine => {
                let side = SIDES.iter().position(|side| is(side, "true"));
                Shape::single(side.map_or(post(3, 5), |side| against(WHOLE, side, 1)))
            }
        })
    }
}

/// Of full height, and between these places along both x and z.
fn post(low: u8, high: u8) -> Part {
    [u8vec3(low, 0, low), u8vec3(high, FULL, high)]
}

fn between([min, max]: Part, bottom: u8, top: u8) -> Part {
    [min.with_y(bottom), max.with_y(top)]
}

/// The axis of one of [`SIDES`], counted round and round, and whether it lies at that axis's high end.
fn axis_of(side: usize) -> (usize, bool) {
    [(2, false), (0, true), (2, true), (0, false)][side % SIDES.len()]
}

/// The piece of a part that is this near to a side.
fn against([mut min, mut max]: Part, side: usize, thickness: u8) -> Part {
    match axis_of(side) {
        (axis, true) => min[axis] = FULL - thickness,
        (axis, false) => max[axis] = thickness,
    }
    [min, max]
}

/// Stretched to the low end of a side's axis, to its high end, or to both.
fn reaching([mut min, mut max]: Part, side: usize, [low, high]: [bool; 2]) -> Part {
    let (axis, _) = axis_of(side);
    if low {
        min[axis] = 0;
    }
    if high {
        max[axis] = FULL;
    }
    [min, max]
}

/// A post, with arms to the sides that its state joins.
fn joined(middle: Part, arm: Part, state: State<'_, '_>) -> Shape {
    let bar = |low: usize, high: usize| {
        let ends = [low, high].map(|side| matches!(state(SIDES[side]), Some("true" | "low" | "tall")));
        ends.contains(&true).then(|| reaching(arm, low, ends))
    };
    Shape([Some(middle), bar(0, 2), bar(3, 1)])
}

/// `rest` is the half of the block that the step is cut from.
fn stairs(base: Part, rest: Part, facing: usize, corner: Option<&str>) -> Shape {
    let step = against(rest, facing, 4);
    let (kind, hand) = corner.and_then(|corner| corner.split_once('_')).unwrap_or_default();
    let turn = facing + if hand == "right" { 1 } else { 3 };
    match kind {
        "outer" => Shape([Some(base), Some(against(step, turn, 4)), None]),
        "inner" => Shape([Some(base), Some(step), Some(against(rest, turn, 4))]),
        _ => Shape([Some(base), Some(step), None]),
    }
}
