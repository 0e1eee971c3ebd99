/// Nearfield: signed distance fields. This header brings in the whole API.
#ifndef NEARFIELD_NEARFIELD_H
#define NEARFIELD_NEARFIELD_H

#include <nearfield/array.h>
#include <nearfield/asset.h>
#include <nearfield/atlas.h>
#include <nearfield/bake.h>
#include <nearfield/base.h>
#include <nearfield/batch.h>
#include <nearfield/bricks.h>
#include <nearfield/charset.h>
#include <nearfield/clipmaps.h>
#include <nearfield/cutout.h>
#include <nearfield/device.h>
#include <nearfield/engine.h>
#include <nearfield/field.h>
#include <nearfield/file.h>
#include <nearfield/font.h>
#include <nearfield/formula.h>
#include <nearfield/glyph_cache.h>
#include <nearfield/graph.h>
#include <nearfield/grid.h>
#include <nearfield/host.h>
#include <nearfield/language.h>
#include <nearfield/lettering.h>
#include <nearfield/mesh.h>
#include <nearfield/morph.h>
#include <nearfield/outline.h>
#include <nearfield/pack.h>
#include <nearfield/picture_file.h>
#include <nearfield/raster.h>
#include <nearfield/render.h>
#include <nearfield/shader.h>
#include <nearfield/shader_file.h>
#include <nearfield/shadows.h>
#include <nearfield/shaping.h>
#include <nearfield/space.h>
#include <nearfield/surface.h>
#include <nearfield/surface_file.h>
#include <nearfield/system.h>
#include <nearfield/unreal.h>
#include <nearfield/window.h>
#include <nearfield/world.h>
#include <nearfield/world_export.h>
#include <nearfield/world_file.h>

#endif
