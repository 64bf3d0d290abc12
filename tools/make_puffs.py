#!/usr/bin/python3
"""Writes a sparse benchmark volume: puffs of fog scattered through a box of 512 voxels a side.

usage: /usr/bin/python3 tools/make_puffs.py OUT.vdb [COUNT]
"""

import sys

import numpy as np
import pyopenvdb as vdb

PUFF_SIDE, BOX_SIDE = 48, 512

if __name__ == "__main__":
    random = np.random.default_rng(1)
    radius = np.linalg.norm(np.stack(np.meshgrid(*[np.linspace(-1, 1, PUFF_SIDE)] * 3)), axis=0)
    grid = vdb.FloatGrid()
    grid.name = "density"
    for corner in random.integers(0, BOX_SIDE - PUFF_SIDE, (int(sys.argv[2]) if len(sys.argv) > 2 else 40, 3)):
        grid.copyFromArray(np.clip(1 - radius, 0, None).astype(np.float32), ijk=tuple(corner.tolist()))
    vdb.write(sys.argv[1], [grid])
    print(grid.activeVoxelCount(), "active voxels")
