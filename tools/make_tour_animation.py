#!/usr/bin/python3
"""Writes docs/images/tour.webp: the part of the World tour that shows how culling works.

It is a WebP because a GIF of it is several times as large. Usage: make_tour_animation.py SEAMSCOPE (needs python3-pil)
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

FPS = 3
# In the sample terrain's tour: the first frame, how many frames, and how many milliseconds each stays.
PARTS = [(44, 1, 1800), (56, 1, 2200), (61, 18, 150), (86, 30, 150)]

frames, durations = [], []
for first, count, milliseconds in PARTS:
    with tempfile.TemporaryDirectory() as folder:
        tour = ["--generate=terrain", "--views=tour", f"--fps={FPS}", f"--skip={first}", f"--count={count}"]
        picture = ["--legend", "--size=560x315", f"--output={folder}/tour.png"]
        subprocess.run([sys.argv[1], "world", "render", *tour, *picture], check=True)
        frames += [Image.open(file).convert("RGB") for file in sorted(Path(folder).glob("tour*.png"))]
        durations += [milliseconds] * count
animation = Path(__file__).parent.parent / "docs/images/tour.webp"
frames[0].save(animation, save_all=True, append_images=frames[1:], duration=durations, quality=50)
