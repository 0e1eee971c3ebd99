"""Prints the seconds that OpenVDB takes for a 3-voxel band. It runs in OpenVDB's own Python.

python openvdb_peer.py VERTICES INDICES VOXEL
"""

import sys
import time

import numpy as np
import openvdb

vertices = np.fromfile(sys.argv[1], np.float32).reshape(-1, 3)
indices = np.fromfile(sys.argv[2], np.uint32).reshape(-1, 3)
transform = openvdb.createLinearTransform(voxelSize=float(sys.argv[3]))
start = time.perf_counter()
grid = openvdb.FloatGrid.createLevelSetFromPolygons(
    vertices, triangles=indices, transform=transform, halfWidth=3.0
)
print(time.perf_counter() - start)
