#include "field/field.h"

#include <string.h>

void nf_field_free(nf_field *field)
{
    if (field)
        field->methods->destroy(field);
}

int nf_field_dimension(const nf_field *field)
{
    return field->dimension;
}

nf_box nf_field_bounds(const nf_field *field)
{
    return field->bounds;
}

const nf_field *nf_field_restrict(const nf_field *field, const nf_box *box, nf_need need,
                                  nf_arena *scratch)
{
    if (!field->methods->restrict_to)
        return field;
    return field->methods->restrict_to(field, box, need, scratch);
}

const nf_field *nf_field_fit(const nf_field *field, const nf_layout *layout, bool keep_thin,
                             const nf_host *host, nf_arena *store)
{
    if (!field->methods->fit_cells)
        return field;
    return field->methods->fit_cells(field, nf_layout_cell(layout), keep_thin, host, store);
}

bool nf_field_sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    bool done = field->methods->sample(field, batch, scratch);
    scratch->top = mark;
    return done;
}

bool nf_field_sample_columns(const nf_field *field, const nf_columns *points, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    bool done = field->methods->sample_columns(field, points, scratch);
    scratch->top = mark;
    return done;
}

int nf_field_steps(const nf_field *field, bool of_attribute)
{
    return field->methods->steps ? field->methods->steps(field, of_attribute) : 0;
}

nf_attribute nf_field_attribute(const nf_field *field)
{
    return field->attribute;
}

bool nf_field_sample_attribute(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    bool done = field->methods->sample_attribute(field, batch, scratch);
    scratch->top = mark;
    return done;
}

bool nf_field_bound(const nf_field *field, const nf_box *box, nf_interval *values,
                    nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    bool done = field->methods->bound(field, box, values, scratch);
    scratch->top = mark;
    return done;
}

bool nf_field_fill_by_sampling(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    nf_point row[NF_BLOCK_LENGTH];
    for (int x = 0; x < block->size[0]; x++)
        row[x].at[0] = nf_layout_position(block->layout, 0, block->first[0] + x, 0);
    for (int z = 0; z < block->size[2]; z++) {
        for (int y = 0; y < block->size[1]; y++) {
            double at_y = nf_layout_position(block->layout, 1, block->first[1] + y, 0);
            double at_z = nf_layout_position(block->layout, 2, block->first[2] + z, 0);
            for (int x = 0; x < block->size[0]; x++) {
                row[x].at[1] = at_y;
                row[x].at[2] = at_z;
            }
            nf_batch batch = {row, (size_t)block->size[0], nf_block_row(block, y, z), NULL};
            if (!nf_field_sample(field, batch, scratch))
                return false;
        }
    }
    return true;
}

bool nf_field_fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    bool done = field->methods->fill ? field->methods->fill(field, block, scratch)
                                     : nf_field_fill_by_sampling(field, block, scratch);
    scratch->top = mark;
    return done;
}

static bool fill_restricted(const nf_field *field, const nf_block *block, nf_need need,
                            nf_arena *scratch)
{
    nf_box box = nf_block_box(block);
    const nf_field *part = nf_field_restrict(field, &box, need, scratch);
    return part && nf_field_fill(part, block, scratch);
}

bool nf_field_fill_channels(const nf_field *field, const nf_block *block, int channels,
                            nf_need need, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    bool has_own = channels > 1 && field->methods->fill_channels;
    bool done = has_own ? field->methods->fill_channels(field, block, channels, need, scratch)
                        : fill_restricted(field, block, need, scratch);
    for (int channel = 1; done && !has_own && channel < channels; channel++)
        memcpy(nf_block_row(block, 0, channel), block->values,
               (size_t)block->size[1] * block->row_stride * sizeof(float));
    scratch->top = mark;
    return done;
}

const nf_layout *nf_field_own_layout(const nf_field *field)
{
    return field->methods->own_layout && !field->is_page ? field->methods->own_layout(field) : NULL;
}
