// Our tiles, from reading the outline on. See glyphs.h. METHOD is `sdf`, `msdf` or `mtsdf`.
#include "glyphs.h"
#include "text/tile.h"

typedef struct baker {
    const glyph_job *job;
    nf_font *font;
    nf_glyph_style style;
    nf_isa isa;
    nf_error error;
    nf_arena scratch;
} baker;

void *glyph_baker_open(const glyph_job *job, FT_Face face)
{
    (void)face;
    baker *self = bench_allocate(sizeof *self);
    *self = (baker){.job = job,
                    .style = {.size = job->size, .range = GLYPH_RANGE},
                    .scratch.error = &self->error};
    nf_font_options options = {.axes = &(nf_axis_setting){"wght", job->weight},
                               .axis_count = job->weight > 0};
    if (!nf_distance_type_from_name(job->method, &self->style.type))
        bench_fail("no such method");
    self->font = nf_font_open(job->font, &options, &self->error);
    if (!self->font || !nf_isa_choose(&self->isa, &self->error))
        bench_fail(self->error.message);
    return self;
}

void glyph_baker_bake(void *data, size_t index, judged_tile *tile)
{
    baker *self = data;
    nf_tile own;
    tile->channels = nf_distance_type_channels(self->style.type);
    self->scratch.top = (nf_arena_mark){0};
    if (!nf_tile_of_glyph(&own, self->font, self->job->glyphs[index], &self->style, self->isa,
                          &self->scratch) ||
        !nf_tile_bake(&own, &self->style, self->isa, tile->texels,
                      (size_t)own.size[0] * (size_t)tile->channels, &self->scratch))
        bench_fail(self->error.message);
    for (int axis = 0; axis < 2; axis++) {
        tile->size[axis] = own.size[axis];
        tile->corner[axis] = own.corner[axis];
    }
}
