//! Small models, made for one test each.

use base64::Engine;
use glam::Vec2;
use image::RgbaImage;
use serde_json::{Value, json};

use crate::atlas::Scratch;

/// The UVs of its corners.
pub type Triangle = [Vec2; 3];

pub const RED: [u8; 4] = [220, 40, 40, 255];
pub const BLUE: [u8; 4] = [40, 80, 230, 255];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Two triangles over the texels from `min` to `max` of a texture with this side.
pub fn quad(min: [u32; 2], max: [u32; 2], side: u32) -> Vec<Triangle> {
    let corner = |x: u32, y: u32| Vec2::new(x as f32, y as f32) / side as f32;
    let around = [corner(min[0], min[1]), corner(max[0], min[1]), corner(max[0], max[1]), corner(min[0], max[1])];
    vec![[around[0], around[1], around[2]], [around[0], around[2], around[3]]]
}

pub fn paint(image: &mut RgbaImage, min: [u32; 2], max: [u32; 2], colour: [u8; 4]) {
    for y in min[1]..max[1] {
        (min[0]..max[0]).for_each(|x| image.put_pixel(x, y, colour.into()));
    }
}

/// A red and a blue island on a texture of 256, with this many texels between them and no padding.
pub fn two_islands(gap: u32, gutter: [u8; 4]) -> (Vec<Vec<Triangle>>, RgbaImage) {
    let mut image = RgbaImage::from_pixel(256, 256, gutter.into());
    let rects = [([53, 37], [101, 219], RED), ([101 + gap, 37], [149 + gap, 219], BLUE)];
    for (min, max, colour) in rects {
        paint(&mut image, min, max, colour);
    }
    (rects.map(|(min, max, _)| quad(min, max, 256)).into(), image)
}

/// Each island lies in a plane of its own, with a metre to a UV.
fn corners(islands: &[Vec<Triangle>]) -> impl Iterator<Item = ([f32; 3], Vec2)> {
    let of_island = |(depth, island): (usize, &Vec<Triangle>)| {
        let corners = island.iter().flatten().map(|uv| ([uv.x, -uv.y, depth as f32], *uv));
        corners.collect::<Vec<_>>()
    };
    islands.iter().enumerate().flat_map(of_island)
}

/// A document with one mesh, whose base colour is `skin.png`, and its buffer.
pub fn gltf_parts(islands: &[Vec<Triangle>]) -> (Value, Vec<u8>) {
    let (places, uvs): (Vec<[f32; 3]>, Vec<Vec2>) = corners(islands).unzip();
    let count = places.len();
    let buffer = [bytemuck::cast_slice::<_, u8>(&places), bytemuck::cast_slice(&uvs)].concat();
    let document = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"name": "body", "primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{}],
        "images": [{"uri": "skin.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5126, "count": count, "type": "VEC2"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 12 * count},
            {"buffer": 0, "byteOffset": 12 * count, "byteLength": 8 * count},
        ],
        "buffers": [{"byteLength": buffer.len(), "uri": data_uri(&buffer)}],
    });
    (document, buffer)
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// A folder with `model.gltf`, as `edit` leaves it, and `skin.png`.
pub fn gltf_with(islands: &[Vec<Triangle>], image: &RgbaImage, edit: impl FnOnce(&mut Value)) -> Scratch {
    let scratch = Scratch::new();
    let (mut document, _) = gltf_parts(islands);
    edit(&mut document);
    scratch.write("model.gltf", document.to_string());
    scratch.save("skin.png", image);
    scratch
}

/// Its faces have the material `skin` of `model.mtl`.
pub fn obj(islands: &[Vec<Triangle>]) -> String {
    let mut text = "mtllib model.mtl\nusemtl skin\n".to_owned();
    let mut count = 0;
    for ([x, y, z], uv) in corners(islands) {
        text += &format!("v {x} {y} {z}\nvt {} {}\n", uv.x, 1.0 - uv.y);
        count += 1;
    }
    for first in (1..count).step_by(3) {
        text += &format!("f {0}/{0} {1}/{1} {2}/{2}\n", first, first + 1, first + 2);
    }
    text
}

/// As text, in centimetres, with `skin.png` as its diffuse map by a path that holds on no machine.
pub fn fbx(islands: &[Vec<Triangle>]) -> String {
    let (places, uvs): (Vec<[f32; 3]>, Vec<Vec2>) = corners(islands).unzip();
    let array = |numbers: Vec<f32>| {
        let words: Vec<String> = numbers.iter().map(f32::to_string).collect();
        format!("*{} {{\n a: {}\n }}", words.len(), words.join(","))
    };
    // The last corner of a face is written as its complement.
    let indices = array((0..places.len() as i32).map(|at| if at % 3 == 2 { !at } else { at } as f32).collect());
    let places = array(places.iter().flatten().map(|metres| metres * 100.0).collect());
    let uvs = array(uvs.iter().flat_map(|uv| [uv.x, 1.0 - uv.y]).collect());
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
 FBXVersion: 7400
}}
GlobalSettings: {{
 Properties70: {{
  P: "UnitScaleFactor", "double", "Number", "",1
 }}
}}
Objects: {{
 Geometry: 1, "Geometry::", "Mesh" {{
  Vertices: {places}
  PolygonVertexIndex: {indices}
  LayerElementUV: 0 {{
   Name: "map1"
   MappingInformationType: "ByPolygonVertex"
   ReferenceInformationType: "Direct"
   UV: {uvs}
  }}
 }}
 Model: 2, "Model::body", "Mesh" {{
 }}
 Material: 3, "Material::skin", "" {{
  ShadingModel: "lambert"
 }}
 Texture: 4, "Texture::skin", "" {{
  FileName: "C:\art\skin.png"
  RelativeFilename: "..\..\art\skin.png"
 }}
}}
Connections: {{
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",3,2
 C: "OP",4,3,"DiffuseColor"
}}
"#
    )
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
