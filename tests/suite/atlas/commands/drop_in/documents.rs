//! Metadata in every format, written from each format's own rules and with fields that Seamscope doesn't know.

use glam::{DVec2, UVec2};
use seamscope::atlas::Frame;

#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Dialect {
    JsonHash,
    JsonArray,
    Phaser,
    Starling,
    Gdx,
    OldGdx,
    Plist0,
    Plist2,
    Plist3,
    Unity,
}

impl Dialect {
    pub fn file(self) -> &'static str {
        match self {
            Self::JsonHash | Self::JsonArray | Self::Phaser => "sheet.json",
            Self::Starling => "sheet.xml",
            Self::Gdx | Self::OldGdx => "sheet.atlas",
            Self::Plist0 | Self::Plist2 | Self::Plist3 => "sheet.plist",
            Self::Unity => "page.png.meta",
        }
    }

    /// The clockwise angle at which it stores a rotated frame.
    pub fn turn(self) -> u16 {
        match self {
            Self::Gdx | Self::OldGdx => 270,
            Self::Plist0 | Self::Unity => 0,
            _ => 90,
        }
    }

    pub fn document(self, frames: &[Frame], page: UVec2) -> String {
        let [width, height] = page.to_array();
        let entries =
            |separator: &str| frames.iter().map(|frame| self.entry(frame, page)).collect::<Vec<_>>().join(separator);
        let image = format!(r#""image": "page.png", "size": {{"h": {height}, "w": {width}}}, "smartupdate": "$1:2$""#);
        match self {
            Self::JsonHash => format!("{{\"frames\": {{\n{}}},\n\"meta\": {{{image}}}, \"x\": 1.50}}", entries(",\n")),
            Self::JsonArray => {
                format!("{{\"meta\": {{{image}, \"scale\": \"0.5\"}}, \"frames\": [{}]}}\n", entries(", "))
            }
            Self::Phaser => format!("{{\"textures\": [{{{image}, \"frames\": [{}]}}], \"meta\": {{}}}}", entries(",")),
            Self::Starling => format!(
                "<!-- x=\"1\" -->\n<TextureAtlas imagePath='page.png' width=\"{width}\" height=\"{height}\">\n{}\n\
                 <Animation x=\"3\"/></TextureAtlas>",
                entries("\n<!-- next -->")
            ),
            Self::Gdx => format!("page.png\n\tsize: {width}, {height}\n\tscale: 0.5\n{}", entries("")),
            Self::OldGdx => format!(
                "\npage.png\nsize: {width},{height}\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n{}",
                entries("")
            ),
            Self::Plist0 | Self::Plist2 | Self::Plist3 => format!(
                "<?xml version=\"1.0\"?>\n<plist version=\"1.0\"><!-- ours --><dict><key>frames</key><dict>\n{}</dict>\n\
                 <key>metadata</key><dict><key>size</key><string>{{{width},{height}}}</string>\
                 <key>textureFileName</key><string>page.png</string></dict></dict></plist>\n",
                entries("\n")
            ),
            Self::Unity => format!(
                "guid: 0123456789abcdef0123456789abcdef\nTextureImporter:\n  maxTextureSize: 2048 # plenty\n  \
                 spriteMode: 2\n  spriteSheet:\n    sprites:\n{}",
                entries("")
            ),
        }
    }

    fn entry(self, frame: &Frame, page: UVec2) -> String {
        let name = &frame.name;
        let [x, y, stored_width, stored_height] = frame.rect.to_array();
        let rotated = frame.rotation != 0;
        let [w, h] = if rotated { [stored_height, stored_width] } else { [stored_width, stored_height] };
        let [full_width, full_height] = frame.source_size.to_array();
        let [left, top] = frame.offset.to_array();
        let trimmed = [w, h] != [full_width, full_height];
        let bottom = (full_height - h) as i32 - top;
        // Cocos counts from the middle, with y up.
        let middle = (frame.source_size.as_dvec2() - DVec2::new(w.into(), h.into())) / 2.0;
        let [right, up] = [f64::from(left) - middle.x, middle.y - f64::from(top)];

        let json = format!(
            r#""frame": {{"w":{w},"h":{h},"x":{x},"y":{y}}}, "rotated": {rotated}, "trimmed": {trimmed},
               "spriteSourceSize": {{"x":{left},"y":{top},"w":{w},"h":{h}}},
               "sourceSize": {{"w":{full_width},"h":{full_height}}}, "pivot": {{"x": 0.50, "y": 1e0}}"#
        );
        let string = |key: &str, value: String| format!("<key>{key}</key><string>{value}</string>");
        let rect = format!("{{{{{x},{y}}},{{{w},{h}}}}}");
        let offset = format!("{{{right},{up}}}");
        let full_size = format!("{{{full_width},{full_height}}}");
        match self {
            Self::JsonHash => format!("\"{name}\": {{{json}}}"),
            Self::JsonArray | Self::Phaser => format!("{{\"filename\": \"{name}\", {json}, \"duration\": 100}}"),
            Self::Starling => format!(
                "<SubTexture name=\"{name}\" x=\"{x}\" y='{y}' width=\"{stored_width}\" height=\"{stored_height}\" \
                 rotated=\"{rotated}\" frameX=\"{}\" frameY=\"{}\" frameWidth=\"{full_width}\" \
                 frameHeight=\"{full_height}\" pivotX=\"4.50\"><Hitbox x=\"1\" y=\"2\"/></SubTexture>",
                -left, -top
            ),
            Self::Gdx => format!(
                "{name}\n\tbounds: {x}, {y}, {w}, {h}\n\toffsets: {left}, {bottom}, {full_width}, {full_height}\n\
                 \trotate: {rotated}\n\torigin: 3, 4\n"
            ),
            Self::OldGdx => format!(
                "{name}\n  rotate: {rotated}\n  xy: {x}, {y}\n  size: {w}, {h}\n  orig: {full_width}, {full_height}\n  \
                 offset: {left}, {bottom}\n  index: -1\n"
            ),
            Self::Plist0 => {
                let numbers = [("x", x), ("y", y), ("width", w), ("height", h)];
                let numbers =
                    numbers.into_iter().chain([("originalWidth", full_width), ("originalHeight", full_height)]);
                let numbers: String =
                    numbers.map(|(key, number)| format!("<key>{key}</key><integer>{number}</integer>")).collect();
                format!(
                    "<key>{name}</key><dict>{numbers}<key>offsetX</key><real>{right}</real>\
                     <key>offsetY</key><real>{up}</real></dict>"
                )
            }
            Self::Plist2 => format!(
                "<key>{name}</key><dict>{}{}<key>rotated</key><{rotated}/>{}{}</dict>",
                string("frame", rect),
                string("offset", offset),
                string("sourceColorRect", format!("{{{{{left},{top}}},{{{w},{h}}}}}")),
                string("sourceSize", full_size)
            ),
            Self::Plist3 => format!(
                "<key>{name}</key><dict><key>aliases</key><array/>{}{}{}{}<key>textureRotated</key><{rotated}/>\
                 <key>spriteTrimmed</key><{trimmed}/></dict>",
                string("spriteOffset", offset),
                string("spriteSize", format!("{{{w},{h}}}")),
                string("spriteSourceSize", full_size),
                string("textureRect", rect)
            ),
            Self::Unity => format!(
                "    - name: {name}\n      rect:\n        x: {x}\n        y: {}\n        width: {w}\n        height: {h}\n      \
                 pivot: {{x: 0.5, y: 0}}\n",
                page.y - y - h
            ),
        }
    }
}
