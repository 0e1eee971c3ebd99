// FreeType's two distance field renderers, for timing only. See glyphs.h.
// METHOD is `sdf`, which works from the outline, or `bsdf`, which works from a raster of it.
#include "glyphs.h"

#include FT_MODULE_H

#include <stdbool.h>
#include <string.h>

typedef struct baker {
    const glyph_job *job;
    FT_Face face;
} baker;

void *glyph_baker_open(const glyph_job *job, FT_Face face)
{
    FT_Int spread = GLYPH_RANGE / 2;
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)job->size) ||
        FT_Property_Set(face->glyph->library, job->method, "spread", &spread))
        bench_fail("FreeType has no such renderer");
    baker *self = bench_allocate(sizeof *self);
    *self = (baker){job, face};
    return self;
}

void glyph_baker_bake(void *data, size_t index, judged_tile *tile)
{
    (void)tile;
    const baker *self = data;
    FT_GlyphSlot slot = self->face->glyph;
    bool from_raster = strcmp(self->job->method, "bsdf") == 0;
    if (FT_Load_Glyph(self->face, self->job->glyphs[index], FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP))
        bench_fail("FreeType cannot load a glyph");
    if (slot->outline.n_points > 0 &&
        ((from_raster && FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL)) ||
         FT_Render_Glyph(slot, FT_RENDER_MODE_SDF)))
        bench_fail("FreeType cannot render a glyph");
}
