"""The sample decals, with soft edges and holes: loose, packed so that they bleed, and packed with room."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Field = NDArray[np.float64]
Colour = tuple[int, int, int]
# Layers from the bottom up, each a colour and its coverage.
Layers = list[tuple[Colour, Field]]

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
    return [(colour, worn(inside(abs((along + 0.55) % 0.54 - 0.17) - 0.15) * inside(abs(along - 0.19) - 0.78) * inside(abs(Y) - 0.52)))]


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
    return [(shaded(colour, 0.6), inside(plate) * solid), (colour, inside(plate + 0.06, 0.06) * solid), (DARK, inside(screws))]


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
    texels = np.array(picture)
    rows, columns = ndimage.distance_transform_edt(texels[..., 3] == 0, return_distances=False, return_indices=True)
    texels[..., :3] = texels[rows, columns, :3]
    return Image.fromarray(texels)


def write_atlas(path: Path, decals: dict[str, Image.Image], size: tuple[int, int], cell: Callable[[int], int], inset: int) -> None:
    """Packs each decal at the lowest place on a skyline, in a cell whose side `cell` gives."""
    page, skyline, frames = Image.new("RGBA", size), np.zeros(size[0], int), {}
    for name, decal in sorted(decals.items(), key=lambda item: -item[1].height):
        width, height = cell(decal.width), cell(decal.height)
        top, left = min((int(skyline[x : x + width].max()), x) for x in range(size[0] - width + 1))
        assert top + height <= size[1], f"{name} doesn't fit in {path.name}"
        skyline[left : left + width] = top + height
        page.paste(decal, (left + inset, top + inset))
        extent = {"w": decal.width, "h": decal.height}
        frame = {"frame": {"x": left + inset, "y": top + inset, **extent}, "rotated": False, "trimmed": False}
        frames[name] = {**frame, "spriteSourceSize": {"x": 0, "y": 0, **extent}, "sourceSize": extent}
    image = path.with_suffix(".png")
    dilated(page).save(image, optimize=True)
    meta = {"image": image.name, "format": "RGBA8888", "size": {"w": size[0], "h": size[1]}, "scale": "1"}
    path.write_text(json.dumps({"frames": dict(sorted(frames.items())), "meta": meta}, indent=1) + "\n")


def write(folder: Path) -> None:
    decals = {
        f"{draw.__name__}_{name}.png": flatten(draw(COLOURS[name]), int(RANDOM.choice(sides)))
        for draw, names, sides in KINDS
        for name in names
    }
    (folder / "decals").mkdir(parents=True, exist_ok=True)
    for name, decal in decals.items():
        decal.save(folder / "decals" / name, optimize=True)
    write_atlas(folder / "decals.json", decals, (576, 384), lambda side: side + 2, 1)
    write_atlas(folder / "decals_clean.json", decals, (768, 576), lambda side: 16 * (-(-(side + 2) // 16) + 1), 9)
