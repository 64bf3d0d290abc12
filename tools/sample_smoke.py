"""The sample smoke plume: billows upon billows along a column that leans into the wind."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyopenvdb as vdb
from numpy.typing import NDArray
from scipy import ndimage

Field = NDArray[np.float32]
Billow = tuple[NDArray[np.float64], float]

SHAPE = (224, 256, 176)


def billows(random: np.random.Generator) -> Iterator[Billow]:
    """Centres and radii: a widening column, then two generations budding from its surface."""

    def with_buds(centre: NDArray[np.float64], radius: float, generations: int) -> Iterator[Billow]:
        yield centre, radius
        for _ in range(13 if generations and radius > 4 else 0):
            direction = random.normal(size=3)
            bud = centre + direction / np.linalg.norm(direction) * radius * 0.92
            yield from with_buds(bud, radius * random.uniform(0.3, 0.52), generations - 1)

    height = 0.0
    while height < 1:
        width = 7 + 31 * height**1.2
        spine = np.array([62 + 62 * height**2 + 7 * np.sin(8 * height), 10 + 172 * height, 80 + 6 * np.cos(7 * height)])
        for _ in range(3):
            yield from with_buds(spine + random.normal(size=3) * width * [0.42, 0.15, 0.36], width * random.uniform(0.45, 0.7), 2)
        height += width / 300


def noise(random: np.random.Generator, blur: float) -> Field:
    field = ndimage.gaussian_filter(random.standard_normal(SHAPE, dtype=np.float32), blur)
    return field / field.std()


def density() -> Field:
    random = np.random.default_rng(11)
    depth = np.full(SHAPE, -6, np.float32)
    voxels = np.indices(SHAPE, dtype=np.float32)
    for centre, radius in billows(random):
        box = tuple(slice(max(int(middle - radius) - 6, 0), int(middle + radius) + 7) for middle in centre)
        distance = np.sqrt(sum((axis[box] - middle) ** 2 for axis, middle in zip(voxels, centre)))
        depth[box] = np.maximum(depth[box], radius - distance)
    swirl = np.stack([1.5 * noise(random, 5) + 0.55 * noise(random, 1.6) for _ in range(3)])
    depth = ndimage.map_coordinates(depth, voxels + swirl, order=1, cval=-6)
    edge = np.clip((depth + 1.0) / 2.6, 0, 1)
    thinning = np.interp(voxels[1], [0, 12, 60, 240], [0, 1, 0.9, 0.42])
    smoke = edge * edge * (3 - 2 * edge) * thinning * np.clip(0.8 + 0.12 * noise(random, 4), 0.3, 1)
    haze = ndimage.gaussian_filter(smoke, 6) * np.clip(noise(random, 2.5) * 0.5 + noise(random, 8) * 0.6, 0, 2) * 0.16
    smoke = np.maximum(smoke, haze)
    return np.where(smoke > 0.004, smoke, 0).astype(np.float32)


def write(folder: Path) -> None:
    grid = vdb.FloatGrid()
    grid.copyFromArray(density(), ijk=(-62, 0, -80))
    grid.name, grid.gridClass, grid.saveFloatAsHalf = "density", vdb.GridClass.FOG_VOLUME, True
    grid.transform = vdb.createLinearTransform(voxelSize=0.05)
    vdb.write(str(folder / "smoke_plume.vdb"), [grid])
