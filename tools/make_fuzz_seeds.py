#!/usr/bin/python3
"""Writes a small valid file of each format that has no fixture, for tools/fuzz.sh to start from.

Nothing is compressed, so that a changed byte reaches the parser. Usage: make_fuzz_seeds.py DIR (needs python3-pil)
"""

import json
import struct
import sys
import zlib
from pathlib import Path

from PIL import Image


def nbt(value: object) -> tuple[int, bytes]:
    """The tag number and payload. A tuple is an array of longs."""
    match value:
        case int():
            return 2, struct.pack(">h", value)
        case float():
            return 6, struct.pack(">d", value)
        case bytes():
            return 7, struct.pack(">i", len(value)) + value
        case str():
            return 8, struct.pack(">H", len(value)) + value.encode()
        case list():
            return 9, struct.pack(">bi", nbt(value[0])[0], len(value)) + b"".join(nbt(item)[1] for item in value)
        case tuple():
            return 12, struct.pack(f">i{len(value)}q", len(value), *value)
        case _:
            return 10, b"".join(named(name, item) for name, item in value.items()) + b"\0"


def named(name: str, value: object) -> bytes:
    tag, payload = nbt(value)
    return bytes([tag]) + nbt(name)[1] + payload


def region(chunk: dict) -> bytes:
    payload = named("", chunk)
    sectors = len(payload) // 4096 + 1
    header = struct.pack(">I", 2 << 8 | sectors).ljust(8192, b"\0")
    return header + (struct.pack(">Ib", len(payload) + 1, 3) + payload).ljust(sectors * 4096, b"\0")


def vox_chunk(name: bytes, content: bytes, children: bytes = b"") -> bytes:
    return name + struct.pack("<ii", len(content), len(children)) + content + children


def textured_models(skin: bytes) -> dict[str, bytes]:
    """One quad in each kind of model file. All but the GLB refer to skin.png."""
    places = (0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0)
    uvs = (0.2, 0.2, 0.7, 0.25, 0.7, 0.8, 0.2, 0.7)
    buffer = struct.pack("<20f8B", *places, *uvs, 0, 1, 2, 0, 2, 3, 0, 0)
    transform = {"KHR_texture_transform": {"offset": [0.1, 0], "rotation": 0.1, "scale": [1, 2]}}
    views = [(0, 48), (48, 32), (80, 6), (len(buffer), len(skin))]
    kinds = [(5126, 4, "VEC3"), (5126, 4, "VEC2"), (5121, 6, "SCALAR")]
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"children": [1], "scale": [1, 2, 1]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
        "materials": [{"alphaMode": "MASK", "emissiveTexture": {"index": 0, "extensions": transform}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"minFilter": 9987, "wrapS": 33648, "wrapT": 33071}],
        "accessors": [
            {"bufferView": view, "componentType": component, "count": count, "type": kind}
            for view, (component, count, kind) in enumerate(kinds)
        ],
        "bufferViews": [{"buffer": 0, "byteOffset": offset, "byteLength": length} for offset, length in views],
    }
    buffer += skin + bytes(-len(skin) % 4)
    apart = {"images": [{"uri": "skin.png"}], "buffers": [{"uri": "model.bin", "byteLength": len(buffer)}]}
    whole = {"images": [{"bufferView": 3, "mimeType": "image/png"}], "buffers": [{"byteLength": len(buffer)}]}
    text = json.dumps(document | whole).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer
    obj = "mtllib model.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt .2 .2\nvt .7 .25\nvt .7 .8\nvt .2 .7\nvn 0 0 1\n"
    fbx = f"""; FBX 7.4.0 project file
Objects: {{
 Geometry: 1, "Geometry::", "Mesh" {{
  Vertices: *12 {{ a: {str(places)[1:-1]} }}
  PolygonVertexIndex: *4 {{ a: 0,1,2,-4 }}
  LayerElementUV: 0 {{
   MappingInformationType: "ByPolygonVertex"
   ReferenceInformationType: "Direct"
   UV: *8 {{ a: {str(uvs)[1:-1]} }}
  }}
 }}
 Model: 2, "Model::quad", "Mesh" {{ }}
 Material: 3, "Material::skin", "" {{ }}
 Texture: 4, "Texture::skin", "" {{ RelativeFilename: "skin.png" }}
}}
Connections: {{
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",3,2
 C: "OP",4,3,"DiffuseColor"
}}
"""
    return {
        "skin.png": skin,
        "model.bin": buffer,
        "model.gltf": json.dumps(document | apart).encode(),
        "model.glb": struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks,
        "model.obj": (obj + "usemtl skin\nf 1/1/1 2/2/1 3/3/1 -1/-1/-1\n").encode(),
        "model.mtl": b"newmtl skin\nKd 1 1 1\nmap_Kd -s 1 2 1 -clamp on skin.png\nmap_d skin.png\n",
        "model.fbx": fbx.encode(),
    }


palette = [{"Name": "minecraft:air"}, {"Name": "minecraft:stone"}]
indices = (0x0101_0101,) * 256
modern = {"Y": 0, "block_states": {"palette": palette, "data": indices}}
spanning = {"Y": 0, "Palette": palette, "BlockStates": indices}
numbered = {"Y": 0, "Blocks": b"\1\0" * 2048, "Data": bytes(2048)}
schematic = {
    "Width": 2,
    "Height": 2,
    "Length": 2,
    "Palette": {"minecraft:air": 0, "minecraft:stone": 1},
    "BlockData": b"\0\1" * 4,
}
litematic_region = {
    "Position": {"x": 0, "y": 0, "z": 0},
    "Size": {"x": -2, "y": 2, "z": 2},
    "BlockStatePalette": [*palette, {"Name": "oak_stairs", "Properties": {"facing": "east", "shape": "inner_left"}}],
    "BlockStates": (0x1919,),
}
player = {"Pos": [3.5, 20.0, 4.5], "Rotation": [90.0, 10.0], "Dimension": 0}
views = b'[{"eye":[3.5,70,14.5],"forward":[1,0,0],"fov":90,"aspect":2,"up":[0,1,1],"sections":[[0,4,0],[1,4,0]]}]'
model = [
    vox_chunk(b"SIZE", struct.pack("<3i", 4, 4, 4)),
    vox_chunk(b"XYZI", struct.pack("<i8B", 2, 0, 0, 0, 1, 3, 2, 1, 9)),
    vox_chunk(b"nTRN", struct.pack("<8i2si5s", 0, 0, 1, -1, 0, 1, 1, 2, b"_t", 5, b"1 2 3")),
    vox_chunk(b"nSHP", struct.pack("<5i", 1, 0, 1, 0, 0)),
]
nrrd = b"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\n"
nrrd += b"space directions: (1,0,0) (0,2,0) (0,0,1)\nspace origin: (1,2,3)\n"
# 4x4 RGBA8 with one level, and a data format descriptor of one block with no samples.
ktx2 = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<13I5Q", 37, 1, 4, 4, 0, 0, 1, 1, 0, 104, 28, 0, 0, 0, 0, 132, 64, 64)
ktx2 += struct.pack("<IIHH4B4B8B", 28, 0, 2, 24, 1, 1, 1, 0, 0, 0, 0, 0, 4, *[0] * 7) + bytes(range(64))

tsx = b'<tileset name="t" tilewidth="6" tileheight="4" margin="1" spacing="2"><image source="page.png"/></tileset>'
tmj = b'{"tilesets": [{"image": "page.png", "tilewidth": 8, "tileheight": 8},'
tmj += b' {"tiles": [{"id": 1, "image": "page.png", "x": 1, "width": 4}]}]}'
ldtk = b'{"defs": {"tilesets": [{"identifier": "T", "relPath": "page.png",'
ldtk += b' "tileGridSize": 8, "spacing": 0, "padding": 0}]}}'
text_font = b'common scaleW=32 scaleH=16\npage id=0 file="page.png"\nchar id=65 x=1 y=2 width=3 height=4 page=0\n'
binary_font = b"BMF\3" + struct.pack("<BI9sBII5H3H", 3, 9, b"page.png", 4, 20, 65, 1, 2, 3, 4, 0, 0, 5, 0)
msdf = b'{"atlas": {"type": "msdf", "width": 32, "height": 16}, "glyphs": [{"unicode": 65,'
msdf += b' "atlasBounds": {"left": 0.5, "right": 4.5, "bottom": 1.5, "top": 8.5}}]}'
scene = b"""[ext_resource path="res://page.png" id="1"]
[sub_resource type="AtlasTexture" id="a"]
atlas = ExtResource("1")
region = Rect2(0, 0, 8, 8)
[sub_resource type="TileSetAtlasSource" id="s"]
texture = ExtResource("1")
separation = Vector2i(0, 0)
1:0/animation_frame_1/duration = 1.0
1:0/0 = 0
[sub_resource type="TileSet" id="t"]
0/texture = ExtResource("1")
0/region = Rect2(0, 0, 16, 16)
0/tile_mode = 1
0/autotile/tile_size = Vector2(8, 8)
[node name="A" type="Node2D"]
texture_filter = 4
[node name="B" type="Sprite2D" parent="."]
texture = SubResource("a")
hframes = 2
"""

# A fixture's grid starts 208 bytes in. Unzipped, it is a bare buffer.
nanovdb = (Path(__file__).parent / "../tests/fixtures/volume/nano_int32.nvdb").read_bytes()

folder = Path(sys.argv[1])
(folder / "page").mkdir(parents=True)
(folder / "save").mkdir()
for name, content in {
    "save/r.0.0.mca": region({"Status": "full", "sections": [modern]}),
    "level.dat": named("", {"Data": {"Player": player, "SpawnX": 1, "SpawnY": 9, "SpawnZ": 1}}),
    "blocks.litematic": named("", {"Regions": {"one": litematic_region}}),
    "blocks.grid": b"\0\1\0\2" * 1024,
    "recording.views": views,
    "modern.mca": region({"DataVersion": 3000, "Status": "full", "sections": [modern]}),
    "spanning.mca": region({"DataVersion": 2000, "Level": {"Status": "full", "Sections": [spanning]}}),
    "numbered.mca": region({"Level": {"Sections": [numbered]}}),
    "blocks.schem": named("Schematic", schematic),
    "placed.vox": b"VOX " + struct.pack("<i", 150) + vox_chunk(b"MAIN", b"", b"".join(model)),
    "raw.nrrd": nrrd + b"encoding: raw\n\n" + bytes(range(8)),
    "text.nrrd": nrrd + b"encoding: text\n\n0 1 2 3 4 5 6 7\n",
    "bare.nvdb": zlib.decompressobj().decompress(nanovdb[208:]),
    "plain.ktx2": ktx2,
    "tiles.tsx": tsx,
    "map.tmj": tmj,
    "project.ldtk": ldtk,
    "text.fnt": text_font,
    "binary.fnt": binary_font,
    "msdf.json": msdf,
    "scene.tscn": scene,
}.items():
    (folder / name).write_bytes(content)
page = Image.radial_gradient("L").resize((32, 16)).convert("RGBA")
page.save(folder / "page/page.png")
page.save(folder / "page/msdf.png")
page.resize((4, 4)).save(folder / "plain.dds")
small = page.resize((6, 5))
small.save(folder / "plain.png", compress_level=0)
for mode in ("RGBA", "LA", "F"):
    small.convert(mode).save(folder / f"{mode}.tiff")
(folder / "model").mkdir()
for name, content in textured_models((folder / "page/page.png").read_bytes()).items():
    (folder / "model" / name).write_bytes(content)
