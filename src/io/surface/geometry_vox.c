// Voxels as MagicaVoxel's .vox, after the format's description in ephtracy/voxel-model.
//
// Its space is right-handed with z up. A model has at most 256 cells a side, so a larger grid is
// cut into several, which a scene graph puts in place.
#include "base/error.h"
#include "base/list.h"
#include "field/field.h"
#include "field/space.h"
#include "io/picture/palette.h"
#include "io/surface/geometry_file.h"

#include <stdio.h>

enum { VERSION = 150, MODEL_SIDE = 256, SLAB_LAYERS = 32 };

typedef struct model {
    int first[3], size[3]; ///< Along the file's axes.
    size_t first_voxel, voxel_count;
} model;

typedef struct packing {
    nf_geometry_file *file;
    const nf_voxels *source;
    nf_conversion conversion;
    int size[3]; ///< Along the file's axes.
    nf_list models;
    uint8_t (*voxels)[4], (*colors)[4]; ///< x, y, z and a palette index; and sRGB.
    size_t count;
    uint8_t *slab_mask, *slab_colors;
} packing;

/// Appends the solid cells of a window that has been read, which lies within the model.
static void add_voxels(packing *work, const model *part, const int first[3], const int size[3])
{
    const nf_conversion *conversion = &work->conversion;
    size_t cell = 0;
    int at[3];
    for (at[2] = first[2]; at[2] < first[2] + size[2]; at[2]++) {
        for (at[1] = first[1]; at[1] < first[1] + size[1]; at[1]++) {
            for (at[0] = first[0]; at[0] < first[0] + size[0]; at[0]++, cell++) {
                if (!work->slab_mask[cell])
                    continue;
                for (int axis = 0; axis < 3; axis++) {
                    int along = at[conversion->source[axis]];
                    along = conversion->reversed[axis] ? work->size[axis] - 1 - along : along;
                    work->voxels[work->count][axis] = (uint8_t)(along - part->first[axis]);
                }
                memcpy(work->colors[work->count++], work->slab_colors + 4 * cell, 4);
            }
        }
    }
}

static bool add_model(packing *work, const int corner[3])
{
    model part = {.first_voxel = work->count};
    int first[3], size[3];
    for (int axis = 0; axis < 3; axis++) {
        int source = work->conversion.source[axis], left = work->size[axis] - corner[axis];
        part.first[axis] = corner[axis];
        size[source] = part.size[axis] = nf_min_int(MODEL_SIDE, left);
        first[source] = work->conversion.reversed[axis] ? left - size[source] : corner[axis];
    }
    for (int end = first[2] + size[2]; first[2] < end; first[2] += SLAB_LAYERS) {
        size[2] = nf_min_int(SLAB_LAYERS, end - first[2]);
        if (!nf_voxels_read(work->source, first, size, work->slab_mask, work->slab_colors,
                            work->file->host, work->file->error))
            return false;
        add_voxels(work, &part, first, size);
    }
    part.voxel_count = work->count - part.first_voxel;
    if (part.voxel_count > 0)
        NF_PUSH(&work->models, &part);
    return !work->models.failed;
}

static bool gather(packing *work, nf_arena *scratch)
{
    uint64_t count = nf_voxels_count(work->source);
    if (count > NF_MAX_VOX_VOXELS)
        return NF_FAIL(scratch->error, NF_ERROR_LIMIT,
                       "%.0f solid voxels are past the limit of %d for .vox; use a lower "
                       "resolution, or write .npy",
                       (double)count, NF_MAX_VOX_VOXELS);
    nf_layout layout = nf_voxels_layout(work->source);
    size_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        work->size[axis] = layout.size[work->conversion.source[axis]];
        cells *= (size_t)nf_min_int(layout.size[axis], axis == 2 ? SLAB_LAYERS : MODEL_SIDE);
    }
    work->voxels = nf_arena_take(scratch, count, sizeof *work->voxels);
    work->colors = nf_arena_take(scratch, count, sizeof *work->colors);
    work->slab_mask = nf_arena_take(scratch, cells, 1);
    work->slab_colors = nf_arena_take(scratch, cells, 4);
    bool done = work->voxels && work->colors && work->slab_mask && work->slab_colors;
    int at[3];
    for (at[2] = 0; at[2] < work->size[2]; at[2] += MODEL_SIDE)
        for (at[1] = 0; at[1] < work->size[1]; at[1] += MODEL_SIDE)
            for (at[0] = 0; done && at[0] < work->size[0]; at[0] += MODEL_SIDE)
                done = add_model(work, at);
    return done;
}

static void add_numbers(nf_buffer *bytes, const int32_t *numbers, size_t count)
{
    nf_buffer_add(bytes, numbers, count * sizeof *numbers);
}

/// A chunk without children: `count` numbers, then `more` bytes that the caller adds.
static void add_chunk(nf_buffer *bytes, const char *name, const int32_t *numbers, size_t count,
                      size_t more)
{
    nf_buffer_add_text(bytes, name);
    add_numbers(bytes, (int32_t[]){(int32_t)(count * sizeof *numbers + more), 0}, 2);
    if (count > 0)
        add_numbers(bytes, numbers, count);
}

/// A translation moves a model's centre, which is half its size rounded down. The whole grid stands
/// on the ground, about the origin.
static void add_placement(const packing *work, const model *part, int32_t index)
{
    nf_buffer *bytes = &work->file->buffer;
    int centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] =
            part->first[axis] + part->size[axis] / 2 - (axis < 2 ? work->size[axis] / 2 : 0);
    char text[48];
    int32_t length = snprintf(text, sizeof text, "%d %d %d", centre[0], centre[1], centre[2]);
    // Its number, no attributes, its child, a reserved word, its layer, and one frame of one entry.
    int32_t node = 2 + 2 * index;
    add_chunk(bytes, "nTRN", (int32_t[]){node, 0, node + 1, -1, 0, 1, 1, 2}, 8, 6 + (size_t)length);
    nf_buffer_add_text(bytes, "_t");
    add_numbers(bytes, &length, 1);
    nf_buffer_add_text(bytes, text);
    add_chunk(bytes, "nSHP", (int32_t[]){node + 1, 0, 1, index, 0}, 5, 0);
}

static void add_scene(const packing *work)
{
    nf_buffer *bytes = &work->file->buffer;
    int32_t count = (int32_t)work->models.count;
    add_chunk(bytes, "nTRN", (int32_t[]){0, 0, 1, -1, -1, 1, 0}, 7, 0);
    add_chunk(bytes, "nGRP", (int32_t[]){1, 0, count}, 3, work->models.count * sizeof count);
    for (int32_t i = 0; i < count; i++)
        add_numbers(bytes, &(int32_t){2 + 2 * i}, 1);
    for (int32_t i = 0; i < count; i++)
        add_placement(work, (const model *)work->models.items + i, i);
    add_chunk(bytes, "LAYR", (int32_t[]){0, 0, -1}, 3, 0);
}

static bool write_chunks(const packing *work, const nf_indexed_frame *palette)
{
    nf_geometry_file *file = work->file;
    nf_buffer *bytes = &file->buffer;
    nf_buffer_add_text(bytes, "VOX ");
    add_numbers(bytes, &(int32_t){VERSION}, 1);
    add_chunk(bytes, "MAIN", NULL, 0, 0);
    size_t start = bytes->size;
    for (size_t i = 0; i < work->count; i++) // Index 1 is the palette's first colour.
        work->voxels[i][3] = (uint8_t)(palette->indices[i] + 1);
    for (size_t i = 0; i < work->models.count; i++) {
        const model *part = (const model *)work->models.items + i;
        size_t size = part->voxel_count * sizeof *work->voxels;
        add_chunk(bytes, "SIZE", (int32_t[]){part->size[0], part->size[1], part->size[2]}, 3, 0);
        add_chunk(bytes, "XYZI", &(int32_t){(int32_t)part->voxel_count}, 1, size);
        if (!nf_geometry_flush(file) ||
            !nf_output_append(&file->output, work->voxels + part->first_voxel, size, file->error))
            return false;
    }
    add_scene(work);
    add_chunk(bytes, "RGBA", NULL, 0, (size_t)256 * 4);
    for (int i = 0; i < 256; i++) {
        nf_buffer_add(bytes, palette->colors[i], 3);
        nf_buffer_add(bytes, "\xFF", 1);
    }
    int32_t children = (int32_t)(file->output.size + bytes->size - start);
    return nf_output_patch(&file->output, start - sizeof children, &children, sizeof children,
                           file->error);
}

bool nf_write_vox(nf_geometry_file *file, const nf_voxels *voxels)
{
    nf_arena scratch = {.allocator = file->host->allocator, .error = file->error};
    // A 2D field stands up like a sign, as a 3D one does that states no axes.
    nf_field upright = {.dimension = 3};
    packing work = {.file = file,
                    .source = voxels,
                    .conversion = nf_conversion_of(
                        file->field->dimension == 3 ? file->field : &upright, NF_SPACE_Z_UP),
                    .models = NF_LIST(model, &scratch)};
    bool done = gather(&work, &scratch);
    nf_picture_info picture = {.width = (int)work.count, .height = 1, .channels = 4};
    nf_frame colors = {.picture = &picture,
                       .width = picture.width,
                       .height = 1,
                       .pixels = (const uint8_t *)work.colors};
    nf_indexed_frame palette;
    done = done && nf_index_frame(&colors, &palette, &scratch) && write_chunks(&work, &palette);
    nf_arena_clear(&scratch);
    return done;
}
