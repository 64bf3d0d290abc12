//! A block's colour, from the words in its name, so that blocks of later versions and of mods look about right too.

use super::shape::Shape;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Appearance {
    /// sRGB.
    pub top: [u8; 3],
    pub side: [u8; 3],
    pub alpha: u8,
    pub shape: Shape,
}

/// The first row with a word that is part of the name gives the colour.
const COLOURS: &[(&str, u32)] = &[
    ("cauldron anvil hopper chain grindstone", 0x4b4b50),
    ("water", 0x2f6fb5),
    ("dead_ dry_grass", 0x94846c),
    ("firefly_bush torchflower", 0x7cab50),
    ("lava magma fire", 0xf07a1e),
    ("sea_lantern", 0xb4d2c8),
    ("torch lantern glowstone shroomlight froglight lamp", 0xf6d27a),
    ("cherry_leaves", 0xeab0c8),
    ("spruce_leaves", 0x3c6b47),
    ("birch_leaves", 0x7da650),
    ("leaves azalea vine cactus lily_pad", 0x4a8a38),
    ("oxidized", 0x52a284),
    ("weathered", 0x6c9970),
    ("pale_oak", 0xe0d6d2),
    ("stripped_birch", 0xc5b076),
    ("stripped_oak stripped_jungle", 0xb19056),
    ("stripped_spruce", 0x86683c),
    ("stripped_dark_oak", 0x60492e),
    ("spruce_log spruce_wood", 0x4c351c),
    ("mossy", 0x74805e),
    ("mud_brick packed_mud", 0x8c6a50),
    ("mushroom_stem", 0xcbc4b9),
    ("nether_wart", 0x8a1c1c),
    ("nether_brick", 0x3c1e24),
    ("_rail", 0x8c7c64),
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
    ("spruce", 0x86623a),
    ("dark_oak brown_ soul_ podzol", 0x58402a),
    ("_log _wood", 0x6e5436),
    ("dirt mud roots", 0x866244),
    ("oak jungle planks chest table barrel bookshelf ladder loom lectern composter", 0xb08e58),
    ("ice glass", 0xb4d2f0),
    ("iron", 0xb8aaa0),
    ("clay", 0xa0a7b4),
    ("gravel", 0x8c8582),
    ("stone andesite furnace", 0x96948f),
];
const UNKNOWN_COLOUR: u32 = 0x9a948c;
const GRASS_SIDE_COLOUR: u32 = 0x76a04a;

/// For the values of a raw grid, from 1 and round again: stone, soil, grass, sand, wood, leaves, and so on.
const GRID_COLOURS: [u32; 12] = [
    0x96948f, 0x866244, 0x7cab50, 0xdccf9c, 0x8a6a42, 0x4a8a38, 0xad5a48, 0x4a82c0, 0xe9ecee, 0x64686a, 0xd8b048,
    0x35938e,
];

impl Appearance {
    pub(super) fn from_name(name: &str, shape: Shape) -> Self {
        let has = |words: &str| words.split_whitespace().any(|word| name.contains(word));
        let rgb = |colour: u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
        let spelled_out = || u32::from_str_radix(name.strip_prefix('#')?.get(..6)?, 16).ok();
        let by_value = || Some(GRID_COLOURS[name.parse::<usize>().ok()?.checked_sub(1)? % GRID_COLOURS.len()]);
        let by_word = || COLOURS.iter().find(|(words, _)| has(words)).map(|(_, colour)| *colour);
        let top = rgb(spelled_out().or_else(by_value).or_else(by_word).unwrap_or(UNKNOWN_COLOUR));
        let alpha = match name {
            "water" | "ice" => 190,
            _ if has("glass") => 70,
            _ if name.ends_with("_bars") => 170,
            _ => 255,
        };
        let side = if name == "grass_block" { rgb(GRASS_SIDE_COLOUR) } else { top };
        Self { top, side, alpha, shape }
    }

    /// For a block that the user has declared to be other than its name says.
    pub(crate) fn declared(self, is_opaque: bool) -> Self {
        if is_opaque { Self { alpha: u8::MAX, shape: Shape::CUBE, ..self } } else { Self { alpha: 150, ..self } }
    }
}
