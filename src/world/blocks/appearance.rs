//! A block's colour and shape, from the words in its name, so that blocks of later versions and of
//! mods look about right too.

/// Every shape stays inside its block, so culling can treat them all as cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockShape {
    Cube,
    /// An eighth as high: snow, carpets, rails.
    Layer,
    Slab,
    /// A small post: plants, torches, fences.
    Post,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Appearance {
    /// sRGB.
    pub top: [u8; 3],
    pub side: [u8; 3],
    pub alpha: u8,
    pub shape: BlockShape,
}

/// The first row with a word that is part of the name gives the colour.
const COLOURS: &[(&str, u32)] = &[
    ("water", 0x2f6fb5),
    ("lava magma fire", 0xf07a1e),
    ("torch lantern glowstone shroomlight froglight lamp", 0xf6d27a),
    ("cherry_leaves", 0xeab0c8),
    ("spruce_leaves", 0x3c6b47),
    ("birch_leaves", 0x7da650),
    ("leaves azalea vine cactus lily_pad", 0x4a8a38),
    ("path farmland", 0x9a7d4a),
    ("grass fern moss_ bush sapling sugar_cane dripleaf lichen", 0x7cab50),
    ("light_blue diamond", 0x5cc4dc),
    ("light_gray", 0x9c9c96),
    ("red_sand", 0xbe6a2c),
    ("_ice", 0x9cc0f2),
    ("deepslate basalt blackstone bedrock", 0x4d4d55),
    ("coal black_ obsidian sculk", 0x34343c),
    ("white_ snow quartz calcite bone_ diorite daisy birch_log", 0xe9ecee),
    ("orange_ pumpkin copper acacia", 0xd07c42),
    ("magenta_ purpur allium lilac", 0xb85cb4),
    ("yellow_ gold hay_ dandelion sunflower wheat sponge honey", 0xe8c63e),
    ("lime_ emerald melon slime", 0x74c03a),
    ("pink_ peony cherry", 0xe699b0),
    ("gray_ tuff", 0x64686a),
    ("cyan_ prismarine warped", 0x35938e),
    ("purple_ amethyst mycelium", 0x8660b4),
    ("blue_ lapis cornflower", 0x3d52ae),
    ("green_ bamboo kelp", 0x587a2c),
    ("nether crimson mangrove", 0x7a3636),
    ("sand end_stone birch", 0xdccf9c),
    ("stone_brick cobble", 0x7e7e7e),
    ("red_ redstone poppy rose tnt brick", 0xad4438),
    ("terracotta granite dripstone", 0x9c6e58),
    ("dark_oak spruce brown_ soul_ podzol", 0x58402a),
    ("_log _wood", 0x6e5436),
    ("dirt mud roots", 0x866244),
    ("oak jungle planks chest table barrel bookshelf ladder", 0xb08e58),
    ("ice glass", 0xb4d2f0),
    ("iron", 0xb8aaa0),
    ("clay", 0xa0a7b4),
    ("gravel", 0x8c8582),
    ("stone andesite furnace", 0x96948f),
];
const UNKNOWN_COLOUR: u32 = 0x9a948c;
const GRASS_SIDE_COLOUR: u32 = 0x76a04a;

const LAYERS: &str =
    "carpet rail pressure_plate lily_pad redstone_wire repeater comparator petals litter lichen trapdoor sculk_vein";
const SLABS: &str = "slab _bed campfire stonecutter";
const POSTS: &str = "grass fern bush sapling flower tulip poppy dandelion daisy orchid allium bluet lil peony mushroom fungus roots \
    sprouts wheat carrots potatoes _stem sugar_cane bamboo vine torch lantern candle fence sign banner button lever chain \
    pointed coral pickle _bud cluster cobweb tripwire fire potted ladder dripleaf blossom";

impl Appearance {
    pub(super) fn from_name(name: &str, is_opaque: bool) -> Self {
        let has = |words: &str| words.split_whitespace().any(|word| name.contains(word));
        let rgb = |colour: u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
        let spelled_out = || u32::from_str_radix(name.strip_prefix('#')?.get(..6)?, 16).ok();
        let by_word = || COLOURS.iter().find(|(words, _)| has(words)).map(|(_, colour)| *colour);
        let top = rgb(spelled_out().or_else(by_word).unwrap_or(UNKNOWN_COLOUR));
        let shape = match name {
            _ if is_opaque || has("leaves path stairs") => BlockShape::Cube,
            _ if name == "snow" || has(LAYERS) => BlockShape::Layer,
            _ if has(SLABS) => BlockShape::Slab,
            _ if has(POSTS) => BlockShape::Post,
            _ => BlockShape::Cube,
        };
        let alpha = match name {
            "water" | "ice" => 190,
            _ if has("glass barrier structure_void") || name == "light" => 70,
            _ => 255,
        };
        let side = if name == "grass_block" { rgb(GRASS_SIDE_COLOUR) } else { top };
        Self { top, side, alpha, shape }
    }
}
