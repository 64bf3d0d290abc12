"""The sample decals, with soft edges and holes: loose, packed with room, and packed with each kind of fault."""

import json
import struct
from collections.abc import Callable, Container
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Field = NDArray[np.float64]
Colour = tuple[int, int, int]
# Layers from the bottom up, each a colour and its coverage.
Layers = list[tuple[Colour, Field]]
Images = dict[str, Image.Image]

CANVAS = 192
Y, X = np.mgrid[-1 : 1 : CANVAS * 1j, -1 : 1 : CANVAS * 1j]
RADIUS, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)
RANDOM = np.random.default_rng(5)
DARK, WHITE = (30, 30, 36), (244, 242, 234)


def inside(distance: Field, softness: float = 0.025) -> Field:
    """Coverage of a shape whose distance is negative within it."""
    return np.clip(0.5 - distance / softness, 0, 1)


def noise(blur: float) -> Field:
    field = ndimage.gaussian_filter(RANDOM.standard_normal(X.shape), blur)
    return field / field.std()


def box(width: float, height: float, corner: float = 0.06, x: Field = X, y: Field = Y) -> Field:
    return np.hypot(np.maximum(abs(x) - width + corner, 0), np.maximum(abs(y) - height + corner, 0)) - corner


def worn(coverage: Field) -> Field:
    """Paint with chips missing."""
    return coverage * inside(noise(1.6) + 0.8 * noise(9) - 2.0, 0.7)


def shaded(colour: Colour, factor: float) -> Colour:
    red, green, blue = (min(int(channel * factor), 255) for channel in colour)
    return red, green, blue


def splat(colour: Colour) -> Layers:
    blob = 0.16 / (RADIUS**2 + 0.01)
    for angle in RANDOM.uniform(0, 2 * np.pi, 13):
        reach, size = RANDOM.uniform(0.5, 0.88), RANDOM.uniform(0.025, 0.07)
        for share in np.linspace(0.5, 1, 5):
            away = np.hypot(X - np.cos(angle) * reach * share, Y - np.sin(angle) * reach * share)
            blob += ((size * (0.5 + 0.5 * share**4)) ** 2 / (away**2 + 1e-5)) ** 1.5
    shape = 0.85 - blob + 0.1 * noise(5)
    return [(shaded(colour, 0.72), inside(shape, 0.2)), (colour, inside(shape + 0.45, 0.7))]


def bullet_hole(colour: Colour) -> Layers:
    hole = inside(0.17 - RADIUS + 0.012 * noise(3))
    cracks = inside(abs(np.sin(ANGLE * 3.5 + 0.3 * noise(7))) * RADIUS - 0.05 * (0.95 - RADIUS), 0.03) * (RADIUS < 0.95)
    dust = inside(RADIUS - 0.62 + 0.06 * noise(3), 0.5)
    return [(colour, dust * hole), (DARK, cracks * hole), (DARK, inside(RADIUS - 0.33 + 0.03 * noise(3), 0.16) * hole)]


def scorch(colour: Colour) -> Layers:
    burnt = RADIUS + 0.08 * np.sin(ANGLE * 11 + noise(8)) * RADIUS + 0.04 * noise(3)
    return [(DARK, inside(burnt - 0.66, 0.42)), (colour, inside(burnt - 0.3, 0.5) * inside(0.2 - noise(2.5), 1.6))]


def target(colour: Colour) -> Layers:
    rings = np.minimum(abs(RADIUS - 0.84) - 0.13, abs(RADIUS - 0.42) - 0.1)
    return [(colour, worn(inside(rings))), (WHITE, inside(RADIUS - 0.15))]


def chevrons(colour: Colour) -> Layers:
    along = X + 0.75 * abs(Y)
    return [
        (
            colour,
            worn(
                inside(abs((along + 0.55) % 0.54 - 0.17) - 0.15)
                * inside(abs(along - 0.19) - 0.78)
                * inside(abs(Y) - 0.52)
            ),
        )
    ]


def hazard(colour: Colour) -> Layers:
    plate = worn(inside(box(0.97, 0.3)))
    return [(DARK, plate), (colour, plate * inside(np.sin((X + Y) * 13), 0.3))]


def warning(colour: Colour) -> Layers:
    triangle = np.maximum(0.866 * abs(X) - 0.5 * Y - 0.44, Y - 0.74)
    mark = np.minimum(box(0.075, 0.3, y=Y - 0.02), np.hypot(X, Y - 0.48) - 0.085)
    return [(colour, inside(triangle)), (DARK, inside(abs(triangle + 0.07) - 0.025)), (DARK, inside(mark))]


def vent(colour: Colour) -> Layers:
    solid = inside(-np.maximum(box(0.66, 0.05, 0.05, y=(Y + 0.125) % 0.25 - 0.125), abs(Y) - 0.62))
    screws = np.hypot(abs(X) - 0.81, abs(Y) - 0.62) - 0.05
    plate = box(0.96, 0.77, 0.12)
    return [
        (shaded(colour, 0.6), inside(plate) * solid),
        (colour, inside(plate + 0.06, 0.06) * solid),
        (DARK, inside(screws)),
    ]


def gear(colour: Colour) -> Layers:
    rim = RADIUS - 0.84 - 0.12 * np.clip(2.5 * np.sin(ANGLE * 10), -1, 1)
    solid = inside(0.3 - RADIUS)
    return [(colour, inside(rim) * solid), (shaded(colour, 0.65), inside(abs(RADIUS - 0.5) - 0.045))]


def glow(colour: Colour) -> Layers:
    sides = RADIUS * np.cos((ANGLE % (np.pi / 3)) - np.pi / 6)
    return [(colour, inside(abs(sides - 0.62) - 0.1, 0.26)), (WHITE, inside(abs(sides - 0.62) - 0.018))]


COLOURS: dict[str, Colour] = {
    "red": (226, 58, 66), "orange": (246, 138, 40), "yellow": (250, 208, 52), "green": (104, 204, 72),
    "teal": (40, 196, 186), "blue": (58, 132, 238), "pink": (232, 84, 186), "steel": (164, 174, 188),
}  # fmt: skip
KINDS: list[tuple[Callable[[Colour], Layers], list[str], range]] = [
    (splat, ["red", "green", "blue", "pink", "yellow", "teal"], range(84, 132)),
    (bullet_hole, ["steel", "orange", "yellow"], range(56, 84)),
    (scorch, ["orange", "teal"], range(90, 120)),
    (target, ["red", "blue", "green"], range(52, 88)),
    (chevrons, ["yellow", "teal", "orange", "pink"], range(70, 110)),
    (hazard, ["yellow", "red", "orange"], range(100, 150)),
    (warning, ["yellow", "orange"], range(60, 84)),
    (vent, ["steel", "blue", "red"], range(56, 90)),
    (gear, ["steel", "orange", "green"], range(44, 72)),
    (glow, ["teal", "pink", "blue"], range(60, 96)),
]


def flatten(layers: Layers, side: int) -> Image.Image:
    """Composites, scales, crops to what shows, and puts the nearest visible colour under the rest."""
    picture = Image.new("RGBA", X.shape)
    for colour, coverage in layers:
        layer = Image.new("RGBA", X.shape, colour)
        layer.putalpha(Image.fromarray((coverage * 255).astype(np.uint8)))
        picture.alpha_composite(layer)
    picture = picture.resize((side, side), Image.Resampling.HAMMING)
    return dilated(picture.crop(picture.getchannel("A").getbbox()))


def dilated(picture: Image.Image) -> Image.Image:
    """Scaling rounds the colours of faint texels to pure red or green, so those are replaced too."""
    texels = np.array(picture)
    rows, columns = ndimage.distance_transform_edt(texels[..., 3] < 24, return_distances=False, return_indices=True)
    texels[..., :3] = texels[rows, columns, :3]
    return Image.fromarray(texels)


def tile(colour: Colour, kind: int) -> Image.Image:
    """Opaque masonry or planks."""
    rows = (4, 2, 8)[kind % 3]
    along = (X + 1) * (2, 1, 0.5)[kind % 3] + 0.5 * (np.floor((Y + 1) * rows / 2) % 2)
    joints = np.minimum(abs((Y + 1) * rows / 2 % 1 - 0.5) * -2 + 1, (abs(along % 1 - 0.5) * -2 + 1) * 2) - 0.14
    layers = [
        (colour, X * 0 + 1),
        (shaded(colour, 0.8), inside(noise(7), 3)),
        (shaded(colour, 0.5), inside(joints, 0.1)),
    ]
    return flatten(layers, 46)


def normal_map(decal: Image.Image) -> Image.Image:
    """Of a surface that is raised where the decal is bright. Green points up."""
    texels = np.array(decal) / 255
    down, across = np.gradient(ndimage.gaussian_filter(texels[..., 3] * (0.6 + texels[..., :3].mean(2)), 1))
    normal = np.dstack([-3 * across, 3 * down, np.ones_like(down)])
    return Image.fromarray((normal / np.linalg.norm(normal, axis=2, keepdims=True) * 127.5 + 128).astype(np.uint8))


def roomy(side: int) -> int:
    """The side of a cell that is clean to LOD 4 with its content 9 in."""
    return 16 * (-(-(side + 2) // 16) + 1)


class Atlas:
    """Packs each image at the lowest place on a skyline, in a cell whose side `cell` gives."""

    def __init__(self, images: Images, size: tuple[int, int], cell: Callable[[int], int], inset: int):
        self.size, self.corners, skyline = size, {}, np.zeros(size[0], int)
        for name, image in sorted(images.items(), key=lambda item: -item[1].height):
            width, height = cell(image.width), cell(image.height)
            top, left = min((int(skyline[x : x + width].max()), x) for x in range(size[0] - width + 1))
            assert top + height <= size[1], f"{name} doesn't fit in {size}"
            skyline[left : left + width] = top + height
            self.corners[name] = left + inset, top + inset
        self.images, self.cell, self.inset = images, cell, inset

    def page(
        self, images: Images | None = None, extend: bool = True, background: tuple[int, ...] = (0, 0, 0, 0)
    ) -> Image.Image:
        """With `extend`, a tile's edge fills its cell, and a decal's edge colour does, with no alpha."""
        page = Image.new("RGBA", self.size, background)
        for name, image in (images or self.images).items():
            (left, top), texels = self.corners[name], np.array(image.convert("RGBA"))
            if extend:
                gutters = [(self.inset, self.cell(side) - side - self.inset) for side in texels.shape[:2]]
                cell = np.pad(texels, [*gutters, (0, 0)], "edge")
                if texels[..., 3].min() < 255:
                    cell[..., 3] = np.pad(texels[..., 3], gutters)
                page.paste(Image.fromarray(cell), (left - self.inset, top - self.inset))
            else:
                page.paste(image, (left, top))
        return page

    def describe(self, path: Path, image: str, rotated: Container[str] = (), **usage: int | str) -> None:
        """A frame in `rotated` gets its stored size where the upright one belongs, as a faulty exporter writes it."""
        frames = {}
        for name, (x, y) in sorted(self.corners.items()):
            extent = dict(zip("wh", self.images[name].size, strict=True))
            frame = {"frame": {"x": x, "y": y, **extent}, "rotated": name in rotated, "trimmed": False}
            frames[name] = {**frame, "spriteSourceSize": {"x": 0, "y": 0, **extent}, "sourceSize": extent}
        meta = {
            "image": image,
            "format": "RGBA8888",
            "size": dict(zip("wh", self.size, strict=True)),
            "scale": "1",
            **usage,
        }
        path.write_text(json.dumps({"frames": frames, "meta": meta}, indent=1) + "\n")

    def write(self, path: Path, page: Image.Image | None = None, **more) -> None:
        (page or self.page()).save(path.with_suffix(".png"), optimize=True)
        self.describe(path.with_suffix(".json"), path.with_suffix(".png").name, **more)


def write_dds(path: Path, page: Image.Image) -> None:
    """Uncompressed, with mips made as an image editor scales: by a filter wider than 2x2."""
    levels = [page]
    while max(levels[-1].size) > 1:
        levels.append(levels[-1].resize([max(side // 2, 1) for side in levels[-1].size], Image.Resampling.BILINEAR))
    has_fields, has_mips, is_rgba = 0x2100F, 0x401008, 0x41
    header = struct.pack("<4s7I44x", b"DDS ", 124, has_fields, page.height, page.width, 4 * page.width, 0, len(levels))
    header += struct.pack("<9I16x", 32, is_rgba, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000, has_mips)
    path.write_bytes(header + b"".join(level.tobytes() for level in levels))


def write(folder: Path) -> None:
    decals = {
        f"{draw.__name__}_{name}.png": flatten(draw(COLOURS[name]), int(RANDOM.choice(sides)))
        for draw, names, sides in KINDS
        for name in names
    }
    (folder / "decals").mkdir(parents=True, exist_ok=True)
    for name, decal in decals.items():
        decal.save(folder / "decals" / name, optimize=True)
    crowded, clean = Atlas(decals, (576, 384), lambda side: side + 2, 1), Atlas(decals, (768, 576), roomy, 9)
    crowded.write(folder / "decals")
    clean.write(folder / "decals_clean")
    crowded.describe(folder / "decals_shrunk.json", "decals.png", maxLod=3, uvShrink=11)
    clean.describe(folder / "decals_pinned.json", "decals_clean.png", pinLod=3)
    clean.describe(folder / "decals_stray_alpha.json", "decals_clean.png", maxLod=2, compress="astc4x4")

    few = dict(list(decals.items())[::3])
    spaced = Atlas(few, (512, 320), roomy, 9)
    texels = np.array(spaced.page())
    black, premultiplied = texels.copy(), texels.copy()
    black[texels[..., 3] == 0] = 0
    premultiplied[..., :3] = np.round(texels[..., :3] * (texels[..., 3:] / 255))
    spaced.write(folder / "decals_halo", Image.fromarray(black))
    spaced.write(folder / "decals_premultiplied", Image.fromarray(premultiplied))

    long = {name: decal for name, decal in decals.items() if name.startswith(("hazard", "chevrons", "vent", "gear"))}
    turned = [name for name in long if name.startswith("hazard")]
    stored = {
        name: decal.transpose(Image.Transpose.ROTATE_270) if name in turned else decal for name, decal in long.items()
    }
    Atlas(stored, (448, 320), roomy, 9).write(folder / "decals_rotated", rotated=turned)

    plates = {name: decal for name, decal in decals.items() if name.startswith(("vent", "gear", "warning"))}
    embossed = Atlas(plates, (256, 192), lambda side: side + 2, 1)
    embossed.write(folder / "decals_embossed")
    normals = embossed.page({name: normal_map(plate) for name, plate in plates.items()}, False, (128, 128, 255, 255))
    normals.convert("RGB").save(folder / "decals_embossed_normal.png", optimize=True)

    tiles = {
        f"tile_{name}_{kind}.png": tile(colour, kind + index)
        for kind in (0, 1)
        for index, (name, colour) in enumerate(COLOURS.items())
    }
    tiles = dict(list(tiles.items())[:15])
    grid = Atlas(tiles, (320, 192), roomy, 9)
    grid.write(folder / "decals_tiles_faded", grid.page(extend=False))
    Atlas(tiles, (335, 207), roomy, 9).write(folder / "decals_tiles_odd")
    Atlas(tiles, (256, 160), lambda side: side + 4, 2).write(folder / "decals_tiles_bc1", maxLod=1, compress="bc1")
    six = Atlas(dict(list(tiles.items())[:6]), (192, 128), roomy, 9)
    write_dds(folder / "decals_tiles_mips.dds", six.page())
    six.describe(folder / "decals_tiles_mips.json", "decals_tiles_mips.dds", maxLod=4)
