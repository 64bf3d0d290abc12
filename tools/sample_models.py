"""The model samples: a crate and a drum with a baked texture and mesh decals, once healthy and once seaming."""

import io
import json
import struct

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

BAKED_SIDE = 1024
DECALS_SIDE = 512
DRUM_SEGMENTS = 32
DRUM_CENTRE = np.array([0.72, 0.0, 0.25])
DRUM_RADIUS = 0.3
DRUM_HEIGHT = 0.88
CRATE_CENTRE = np.array([-0.35, 0.5, 0.0])
# Each decal's rect in texels. No mesh here uses the last.
DECAL_RECTS = {
    "label": (40, 56, 216, 200),
    "arrow": (288, 32, 480, 224),
    "stripes": (40, 330, 216, 420),
    "target": (288, 288, 480, 480),
}


class Mesh:
    """Triangles with their normals and UVs."""

    def __init__(self, name):
        self.name = name
        self.positions, self.normals, self.uvs, self.indices = [], [], [], []

    def add(self, positions, normals, uvs, triangles):
        self.indices += [len(self.positions) + corner for triangle in triangles for corner in triangle]
        self.positions += list(positions)
        self.normals += list(normals)
        self.uvs += list(uvs)

    def add_quad(self, centre, right, up, uvs):
        """`right` and `up` lead to its edges, and `uvs` go clockwise from its top left."""
        right, up = np.array(right, float), np.array(up, float)
        normal = np.cross(right, up)
        corners = [centre - right + up, centre + right + up, centre + right - up, centre - right - up]
        self.add(corners, [normal / np.linalg.norm(normal)] * 4, uvs, [(0, 2, 1), (0, 3, 2)])

    def add_band(self, angles, radius, heights, uvs):
        """Part of the drum's side. `uvs` are those of a quad that is wrapped round it."""
        top_left, top_right, bottom_right, bottom_left = uvs
        positions, normals, along_band = [], [], []
        for angle, share in zip(angles, np.linspace(0, 1, len(angles)), strict=True):
            normal = np.array([np.sin(angle), 0, np.cos(angle)])
            positions += [DRUM_CENTRE + normal * radius + [0, height, 0] for height in heights]
            normals += [normal, normal]
            along_band += [
                top_left + (top_right - top_left) * share,
                bottom_left + (bottom_right - bottom_left) * share,
            ]
        firsts = range(0, 2 * len(angles) - 2, 2)
        triangles = [corners for at in firsts for corners in [(at, at + 1, at + 3), (at, at + 3, at + 2)]]
        self.add(positions, normals, along_band, triangles)


class Bake:
    """A texture that islands are painted into, and that knows which texels they own."""

    def __init__(self):
        self.colours = np.zeros((BAKED_SIDE, BAKED_SIDE, 3))
        self.is_owned = np.zeros((BAKED_SIDE, BAKED_SIDE), bool)

    def island(self, centre, size, degrees, paint):
        """`paint` takes x and y from -1 to 1 and gives colours and a mask. Returns the UVs of the four corners."""
        angle = np.radians(degrees)
        axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * np.array(size)[:, None] / 2
        y, x = np.mgrid[:BAKED_SIDE, :BAKED_SIDE] + 0.5
        local = np.stack([x - centre[0], y - centre[1]], -1) @ np.linalg.inv(axes)
        colours, mask = paint(local[..., 0], local[..., 1])
        mask &= np.abs(local).max(-1) <= 1.0001
        self.colours[mask] = colours[mask]
        self.is_owned |= mask
        return (centre + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ axes) / BAKED_SIDE

    def image(self, is_padded):
        colours = self.colours
        if is_padded:
            rows, columns = ndimage.distance_transform_edt(~self.is_owned, return_distances=False, return_indices=True)
            colours = colours[rows, columns]
        return Image.fromarray(colours.round().astype(np.uint8))


def shaded(colour, shade):
    """In a few steps, which keeps the file small."""
    return np.array(colour) * (np.round(shade * 32) / 32)[..., None]


def crate_face(x, y):
    from_middle = np.maximum(np.abs(x), np.abs(y))
    is_groove = np.abs((y * 2.5) % 1 - 0.5) > 0.46
    panel = np.where(is_groove, 0.62, 0.9) - 0.25 * np.clip(from_middle - 0.55, 0, 1) / 0.23
    return shaded((236, 196, 136), np.where(from_middle > 0.78, 1.0, panel)), np.ones_like(x, bool)


def drum_side(x, y):
    is_rib = np.abs(np.abs(y) - 0.6) < 0.05
    return shaded((110, 190, 225), np.where(is_rib, 0.7, 1.0) - 0.1 * np.clip(y, 0, 1)), np.ones_like(x, bool)


def drum_lid(x, y):
    radius = np.hypot(x, y)
    is_dark = (np.abs(radius - 0.8) < 0.04) | (np.hypot(x - 0.4, y) < 0.14)
    return shaded((110, 190, 225), np.where(is_dark, 0.65, 1.0)), radius <= 1


def props(bake):
    crate = Mesh("Crate")
    faces = [
        ((0, 0, 1), (1, 0, 0), (0, 1, 0), (160, 160), 0),
        ((1, 0, 0), (0, 0, -1), (0, 1, 0), (480, 172), 8),
        ((0, 1, 0), (1, 0, 0), (0, 0, -1), (836, 180), -14),
        ((-1, 0, 0), (0, 0, 1), (0, 1, 0), (170, 490), 10),
        ((0, 0, -1), (-1, 0, 0), (0, 1, 0), (490, 490), 0),
    ]
    for normal, right, up, centre, degrees in faces:
        uvs = bake.island(centre, (230, 230), degrees, crate_face)
        crate.add_quad(CRATE_CENTRE + np.array(normal) / 2, np.array(right) / 2, np.array(up) / 2, uvs)

    drum = Mesh("Drum")
    angles = np.linspace(0, 2 * np.pi, DRUM_SEGMENTS + 1) + 1.3
    for half, centre in enumerate([(200, 830), (560, 830)]):
        uvs = bake.island(centre, (230, 215), 5 - 12 * half, drum_side)
        first = half * DRUM_SEGMENTS // 2
        drum.add_band(angles[first : first + DRUM_SEGMENTS // 2 + 1], DRUM_RADIUS, (DRUM_HEIGHT, 0), uvs)
    corners = bake.island((850, 540), (150, 150), 0, drum_lid)
    rim = [(0, 0)] + [(np.sin(angle), np.cos(angle)) for angle in angles[:-1]]
    drum.add(
        [DRUM_CENTRE + np.array([x * DRUM_RADIUS, DRUM_HEIGHT, z * DRUM_RADIUS]) for x, z in rim],
        [(0, 1, 0)] * len(rim),
        [corners.mean(0) + np.array(point) * (corners[2] - corners[0]) / 2 for point in rim],
        [(0, 1 + step, 1 + (step + 1) % DRUM_SEGMENTS) for step in range(DRUM_SEGMENTS)],
    )
    return [crate, drum]


def decal_uvs(name):
    left, top, right, bottom = DECAL_RECTS[name]
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) / DECALS_SIDE


def decals():
    mesh = Mesh("Decals")
    mesh.add_quad(CRATE_CENTRE + np.array([0, 0, 0.503]), (0.27, 0, 0), (0, 0.22, 0), decal_uvs("label"))
    mesh.add_quad(CRATE_CENTRE + np.array([0, 0.503, 0]), (0.3, 0, 0), (0, 0, -0.3), decal_uvs("arrow"))
    mesh.add_band(np.linspace(-0.5, 1.1, 9), DRUM_RADIUS + 0.004, (0.56, 0.32), decal_uvs("stripes"))
    return mesh


def decal_sheet(is_padded):
    """The label and the stripes are opaque to their edges, so they need a gutter of their own colours."""
    sheet = Image.new("RGBA", (DECALS_SIDE, DECALS_SIDE))
    draw = ImageDraw.Draw(sheet)
    draw.rectangle((40, 56, 215, 199), fill=(245, 243, 235))
    draw.polygon([(128, 76), (184, 176), (72, 176)], fill=(214, 48, 40))
    draw.line([(128, 108), (128, 148)], fill=(245, 243, 235), width=10)
    draw.ellipse((122, 156, 134, 168), fill=(245, 243, 235))
    draw.rectangle((40, 330, 215, 419), fill=(250, 204, 40))
    for left in range(56, 180, 40):
        draw.polygon([(left, 404), (left + 14, 346), (left + 30, 346), (left + 16, 404)], fill=(40, 40, 44))
    draw.polygon([(384, 60), (448, 130), (408, 130), (408, 196), (360, 196), (360, 130), (320, 130)], fill=(60, 50, 46))
    draw.ellipse((320, 320, 448, 448), outline=(214, 48, 40), width=18)
    texels = np.array(sheet)
    rows, columns = ndimage.distance_transform_edt(texels[..., 3] == 0, return_distances=False, return_indices=True)
    texels[..., :3] = texels[rows, columns, :3]
    if is_padded:
        for left, top, right, bottom in (DECAL_RECTS["label"], DECAL_RECTS["stripes"]):
            texels[top - 24 : bottom + 24, left - 24 : right + 24, 3] = 255
    return Image.fromarray(texels)


def glb(meshes, images):
    """The last mesh is drawn with the second image, blended, and the others with the first."""
    binary = bytearray()
    views, accessors = [], []

    def view(data):
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
        binary.extend(data + bytes(-len(data) % 4))
        return len(views) - 1

    def accessor(values, kind):
        array = np.array(values, "<u2" if kind == "SCALAR" else "<f4")
        stated = {"bufferView": view(array.tobytes()), "count": len(array), "type": kind}
        stated["componentType"] = 5123 if kind == "SCALAR" else 5126
        views[-1]["target"] = 34963 if kind == "SCALAR" else 34962
        if kind == "VEC3":
            stated |= {"min": array.min(0).tolist(), "max": array.max(0).tolist()}
        accessors.append(stated)
        return len(accessors) - 1

    def primitive(mesh):
        attributes = {"POSITION": accessor(mesh.positions, "VEC3"), "NORMAL": accessor(mesh.normals, "VEC3")}
        attributes["TEXCOORD_0"] = accessor(mesh.uvs, "VEC2")
        return {
            "attributes": attributes,
            "indices": accessor(mesh.indices, "SCALAR"),
            "material": int(mesh is meshes[-1]),
        }

    def embedded(name, image):
        file = io.BytesIO()
        image.save(file, "PNG", optimize=True)
        return {"name": name, "mimeType": "image/png", "bufferView": view(file.getvalue())}

    def material(index, mode):
        return {"alphaMode": mode, "pbrMetallicRoughness": {"baseColorTexture": {"index": index}, "metallicFactor": 0}}

    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(meshes)))}],
        "nodes": [{"mesh": index} for index in range(len(meshes))],
        "meshes": [{"name": mesh.name, "primitives": [primitive(mesh)]} for mesh in meshes],
        "materials": [material(0, "OPAQUE"), material(1, "BLEND")],
        "samplers": [{"magFilter": 9729, "minFilter": 9987}],
        "textures": [{"sampler": 0, "source": index} for index in range(len(images))],
        "images": [embedded(name, image) for name, image in images.items()],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write(folder):
    bake = Bake()
    meshes = [*props(bake), decals()]
    for name, is_padded in [("props.glb", False), ("props_clean.glb", True)]:
        images = {"props_baked": bake.image(is_padded), "props_decals": decal_sheet(is_padded)}
        (folder / name).write_bytes(glb(meshes, images))
