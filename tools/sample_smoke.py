"""The sample volumes: a smoke plume that leans into the wind, and a fireball, both of billows upon billows."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyopenvdb as vdb
from numpy.typing import NDArray
from scipy import ndimage

Field = NDArray[np.float32]
Billow = tuple[NDArray[np.float64], float]

PLUME_SHAPE = (256, 272, 192)
FIREBALL_SHAPE = (88, 112, 88)
FIREBALL_FRAMES = 8


def with_buds(
    random: np.random.Generator, centre: NDArray[np.float64], radius: float, generations: int
) -> Iterator[Billow]:
    """A billow, and those that bud from its surface."""
    yield centre, radius
    for _ in range(14 if generations and radius > 3.5 else 0):
        direction = random.normal(size=3)
        bud = centre + direction / np.linalg.norm(direction) * radius * 0.95
        yield from with_buds(random, bud, radius * random.uniform(0.24, 0.48), generations - 1)


def depth_inside(shape: tuple[int, int, int], billows: Iterable[Billow]) -> Field:
    """How far each voxel lies inside the billows, down to -6 outside."""
    depth, voxels = np.full(shape, -6, np.float32), np.indices(shape, dtype=np.float32)
    for centre, radius in billows:
        box = tuple(slice(max(int(middle - radius) - 6, 0), max(int(middle + radius) + 7, 0)) for middle in centre)
        distance = np.sqrt(sum((axis[box] - middle) ** 2 for axis, middle in zip(voxels, centre, strict=True)))
        depth[box] = np.maximum(depth[box], radius - distance)
    return depth


def noise(random: np.random.Generator, shape: tuple[int, int, int], blur: float) -> Field:
    field = ndimage.gaussian_filter(random.standard_normal(shape, dtype=np.float32), blur)
    return field / field.std()


def swirled(random: np.random.Generator, depth: Field) -> Field:
    swirl = np.stack([1.1 * noise(random, depth.shape, 4.5) + 0.4 * noise(random, depth.shape, 1.4) for _ in range(3)])
    return ndimage.map_coordinates(depth, np.indices(depth.shape, dtype=np.float32) + swirl, order=1, cval=-6)


def ramp(values: Field, low: float, high: float) -> Field:
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def column(random: np.random.Generator) -> Iterator[Billow]:
    height = 0.0
    while height < 1:
        width = 8 + 38 * height**1.15
        spine = np.array(
            [62 + 84 * height**1.8 + 8 * np.sin(8 * height), 12 + 180 * height, 96 + 7 * np.cos(7 * height)]
        )
        for _ in range(3):
            centre = spine + np.clip(random.normal(size=3), -1.6, 1.6) * width * [0.55, 0.2, 0.45]
            yield from with_buds(random, centre, width * random.uniform(0.36, 0.62), 2)
        height += width / 300


def plume() -> Field:
    random = np.random.default_rng(11)
    depth = swirled(random, depth_inside(PLUME_SHAPE, column(random)))
    thinning = np.interp(np.arange(PLUME_SHAPE[1]), [0, 12, 60, 260], [0, 1.9, 1.7, 1.1])[None, :, None]
    smoke = ramp(depth, -0.8, 1.2) * thinning * np.clip(0.85 + 0.08 * noise(random, PLUME_SHAPE, 4), 0.3, 1)
    wisps = np.clip(0.5 * noise(random, PLUME_SHAPE, 2.2) + 0.6 * noise(random, PLUME_SHAPE, 8) - 0.35, 0, 2)
    return np.maximum(smoke, ndimage.gaussian_filter(smoke, 5) * wisps * 0.1)


def fireball(age: float) -> tuple[Field, Field]:
    """Density and flames at an age from 0 to 1. The same billows swell, rise and cool."""
    random = np.random.default_rng(4)
    size, centre = 6 + 17 * age**0.6, np.array([44, 16 + 52 * age, 44])
    stem = [(centre * [1, share, 1], 0.3 * size * share + 2) for share in np.linspace(0.25, 0.8, 7)]
    head = [
        (centre + (at - 50) * size / 20, radius * size / 20)
        for at, radius in with_buds(random, np.full(3, 50.0), 20, 2)
    ]
    depth = swirled(random, depth_inside(FIREBALL_SHAPE, head + stem))
    cracks = ramp(
        noise(random, FIREBALL_SHAPE, 3.2) + 0.4 * noise(random, FIREBALL_SHAPE, 1.3), 2.6 * age - 2.4, 2.6 * age + 0.4
    )
    return ramp(depth, -0.8, 1.2), ramp(depth, -1.5 + 2 * age, 3.5 + 2 * age) * cracks * (1 - 0.35 * age)


def fog(name: str, values: Field, corner: tuple[int, int, int]) -> vdb.FloatGrid:
    grid = vdb.FloatGrid()
    grid.copyFromArray(np.where(values > 0.006, values, 0).astype(np.float32), ijk=corner)
    grid.name, grid.gridClass, grid.saveFloatAsHalf = name, vdb.GridClass.FOG_VOLUME, True
    grid.transform = vdb.createLinearTransform(voxelSize=0.05)
    return grid


def write(folder: Path) -> None:
    vdb.write(str(folder / "smoke_plume.vdb"), [fog("density", plume(), (-62, 0, -96))])
    for frame in range(1, FIREBALL_FRAMES + 1):
        density, flames = fireball(frame / FIREBALL_FRAMES)
        grids = [fog("density", density, (-44, 0, -44)), fog("flames", flames, (-44, 0, -44))]
        vdb.write(str(folder / f"fireball_{frame:02}.vdb"), grids)
