"""Signed distance fields of meshes, images, fonts and formulas.

Options are keywords, named as the members of the C API's structs are, and enums are strings. Jobs
also take `threads`, `device` and `progress`. `nearfield.types` types the options and results.
"""

import _nearfield as types

from nearfield import graph
from nearfield._atlas import Atlas, Charset, Icon, Variant
from nearfield._bake import covering_options, shared_options
from nearfield._batch import BatchReport, bake_batch
from nearfield._command import run
from nearfield._device import Device, devices, instruction_set
from nearfield._errors import (
    ArgumentError,
    DeviceError,
    Error,
    FileError,
    InputError,
    LimitError,
    OutOfMemoryError,
)
from nearfield._field import Field
from nearfield._formula import Formula, shapes
from nearfield._grid import Bricks, Grid
from nearfield._mesh import Asset, Cutout, Mesh, cut_out
from nearfield._page import Page
from nearfield._pixels import distance_transform, load_image
from nearfield._render import save_frames
from nearfield._shader import Shader, save_unreal_library, shader_targets
from nearfield._sources import Image, Morph, Outline, Part, load
from nearfield._surface import Contour, Surface, Voxels
from nearfield._text import Font, GlyphCache, ShapedText, Shaper, load_string
from nearfield._world import Clipmaps, Pack, Shadows, World, pack

__version__ = types.NF_VERSION

__all__ = [
    "ArgumentError",
    "Asset",
    "Atlas",
    "BatchReport",
    "Bricks",
    "Charset",
    "Clipmaps",
    "Contour",
    "Cutout",
    "Device",
    "DeviceError",
    "Error",
    "Field",
    "FileError",
    "Font",
    "Formula",
    "GlyphCache",
    "Grid",
    "Icon",
    "Image",
    "InputError",
    "LimitError",
    "Mesh",
    "Morph",
    "OutOfMemoryError",
    "Outline",
    "Pack",
    "Page",
    "Part",
    "Shader",
    "Shadows",
    "ShapedText",
    "Shaper",
    "Surface",
    "Variant",
    "Voxels",
    "World",
    "bake_batch",
    "covering_options",
    "cut_out",
    "devices",
    "distance_transform",
    "graph",
    "instruction_set",
    "load",
    "load_image",
    "load_string",
    "pack",
    "run",
    "save_frames",
    "save_unreal_library",
    "shader_targets",
    "shapes",
    "shared_options",
    "types",
]
