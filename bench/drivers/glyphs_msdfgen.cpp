// msdfgen's tiles, laid out and coloured as msdf-atlas-gen does by default. See glyphs.h.
// METHOD is `plain`, the fastest for a font without overlaps, or `scanline`, which mends them.
// The outlines are loaded before the clock starts.
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <cmath>
#include <cstring>
#include <msdfgen/msdfgen-ext.h>
#include <msdfgen/msdfgen.h>
#include <vector>

extern "C" {
#define _Noreturn
#include "glyphs.h"
}

using namespace msdfgen;

namespace
{

struct baker {
    const glyph_job *job;
    std::vector<Shape> shapes;
    std::vector<float> values;
    std::vector<byte> stencil;
};

void generate(baker &self, const Shape &shape, const judged_tile &tile)
{
    double scale = self.job->size;
    Projection projection(scale, Vector2(-tile.corner[0], -tile.corner[1]) / scale);
    SDFTransformation transformation(projection, Range(GLYPH_RANGE / scale));
    BitmapRef<float, 3> bitmap(self.values.data(), tile.size[0], tile.size[1]);
    bool mends = strcmp(self.job->method, "scanline") == 0;
    MSDFGeneratorConfig config(mends);
    config.errorCorrection.buffer = self.stencil.data();
    if (!mends) {
        generateMSDF(bitmap, shape, transformation, config);
        return;
    }
    config.errorCorrection.mode = ErrorCorrectionConfig::DISABLED;
    generateMSDF(bitmap, shape, transformation, config);
    distanceSignCorrection(bitmap, shape, projection);
    config.errorCorrection.mode = ErrorCorrectionConfig::EDGE_PRIORITY;
    config.errorCorrection.distanceCheckMode = ErrorCorrectionConfig::DO_NOT_CHECK_DISTANCE;
    msdfErrorCorrection(bitmap, shape, transformation, config);
}

} // namespace

void *glyph_baker_open(const glyph_job *job, FT_Face face)
{
    auto *self = new baker{job, std::vector<Shape>(job->count), std::vector<float>(MOST_TILE_BYTES),
                           std::vector<byte>(MOST_TILE_BYTES)};
    FontHandle *font = adoptFreetypeFont(face);
    for (size_t i = 0; i < job->count; i++) {
        Shape &shape = self->shapes[i];
        if (!loadGlyph(shape, font, GlyphIndex(job->glyphs[i]), FONT_SCALING_EM_NORMALIZED))
            bench_fail("msdfgen cannot load a glyph");
        shape.normalize();
        // A PostScript outline runs the other way round.
        if (!shape.contours.empty() &&
            FT_Outline_Get_Orientation(&face->glyph->outline) == FT_ORIENTATION_POSTSCRIPT)
            for (Contour &contour : shape.contours)
                contour.reverse();
    }
    return self;
}

void glyph_baker_bake(void *data, size_t index, judged_tile *tile)
{
    baker &self = *static_cast<baker *>(data);
    Shape &shape = self.shapes[index];
    tile->size[0] = tile->size[1] = 0;
    tile->channels = 3;
    if (shape.edgeCount() == 0)
        return;
    Shape::Bounds box = shape.getBounds();
    double scale = self.job->size, margin = GLYPH_RANGE / 2.0 + 0.5;
    tile->size[0] = int(ceil((box.r - box.l) * scale + 2 * margin));
    tile->corner[0] = ((box.l + box.r) * scale - tile->size[0]) / 2;
    tile->corner[1] = floor(box.b * scale - margin);
    tile->size[1] = int(ceil(box.t * scale + margin) - tile->corner[1]);
    edgeColoringInkTrap(shape, 3);
    generate(self, shape, *tile);
    int length = 3 * tile->size[0];
    for (int y = 0; y < tile->size[1]; y++)
        for (int i = 0; i < length; i++)
            tile->texels[(tile->size[1] - 1 - y) * length + i] =
                pixelFloatToByte(self.values[y * length + i]);
}
