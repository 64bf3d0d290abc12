#!/usr/bin/python3
"""Writes sample_data/: a smoke plume, decals both loose and packed, and two models.

usage: /usr/bin/python3 tools/make_samples.py [smoke|decals|models]

Needs Debian's python3-openvdb, python3-numpy, python3-scipy and python3-pil. The values are the same
on every run; the bytes of the .vdb are not, since each file gets a new UUID.
"""

import sys
from pathlib import Path

import sample_decals
import sample_models
import sample_smoke

FOLDER = Path(__file__).resolve().parent.parent / "sample_data"
MAKERS = {"smoke": sample_smoke.write, "decals": sample_decals.write, "models": sample_models.write}

if __name__ == "__main__":
    for name in sys.argv[1:] or MAKERS:
        MAKERS[name](FOLDER)
