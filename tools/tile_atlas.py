#!/usr/bin/python3
"""Fills a square page with a folder's sprites, over and over and two texels apart, to time a check on.

usage: tools/tile_atlas.py SPRITES SIDE OUT.json [SCALE]      (needs Debian's python3-pil)
"""

import itertools
import json
import sys
from pathlib import Path

from PIL import Image

folder, side, out = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
scale = float(sys.argv[4]) if len(sys.argv) > 4 else 1
sprites = [Image.open(path).convert("RGBA") for path in sorted(folder.glob("*.png"))]
sprites = [sprite.resize((round(sprite.width * scale), round(sprite.height * scale))) for sprite in sprites]
sprites.sort(key=lambda sprite: -sprite.height)

# Each sprite repeats before the next comes, so that the rows are of one height and the page is full.
copies = max(1, round(side**2 / sum((sprite.width + 2) * (sprite.height + 2) for sprite in sprites) * 0.93))
page, frames, x, y, row_height = Image.new("RGBA", (side, side)), {}, 0, 0, 0
for sprite in itertools.chain.from_iterable([sprite] * copies for sprite in sprites):
    if x + sprite.width > side:
        x, y, row_height = 0, y + row_height + 2, 0
    if y + sprite.height <= side:
        page.paste(sprite, (x, y))
        frames[f"sprite_{len(frames)}"] = {"frame": {"x": x, "y": y, "w": sprite.width, "h": sprite.height}}
        x, row_height = x + sprite.width + 2, max(row_height, sprite.height)
page.save(out.with_suffix(".png"))
out.write_text(json.dumps({"frames": frames, "meta": {"image": out.with_suffix(".png").name}}))
