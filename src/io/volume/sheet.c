#include "io/volume/sheet.h"

#include "base/error.h"

#include <inttypes.h>
#include <string.h>

/// The largest 2D texture in Direct3D 11 and 12, in pixels.
enum { TEXTURE_SIDE = 16384 };

static int rows_for(const int size[3], int columns)
{
    return (size[2] - 1) / columns + 1;
}

static int64_t longest_side(const int size[3], int columns)
{
    int64_t width = (int64_t)size[0] * columns;
    int64_t height = (int64_t)size[1] * rows_for(size, columns);
    return width > height ? width : height;
}

/// Of two that are as square, the wider.
static int squarest_columns(const int size[3], bool every_tile_used)
{
    int best = 1;
    for (int columns = 2; columns <= size[2]; columns++)
        if ((!every_tile_used || size[2] % columns == 0) &&
            longest_side(size, columns) <= longest_side(size, best))
            best = columns;
    return best;
}

/// Engines take columns x rows for the depth, so give up some squareness to leave no tile spare.
static int default_columns(const int size[3])
{
    int square = squarest_columns(size, false);
    int full = squarest_columns(size, true);
    int64_t side = longest_side(size, full);
    return side <= 2 * longest_side(size, square) && side <= TEXTURE_SIDE ? full : square;
}

bool nf_sheet_plan(const int size[3], int columns, nf_sheet *sheet, nf_error *error)
{
    sheet->columns = columns > 0 ? columns : default_columns(size);
    sheet->rows = rows_for(size, sheet->columns);
    int64_t side = longest_side(size, sheet->columns);
    if (side > NF_MAX_SHEET_SIDE)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "a sheet of %d x %d slices has a side of %" PRId64 " pixels, and the limit "
                       "is %d; use other columns, or another file type",
                       sheet->columns, sheet->rows, side, NF_MAX_SHEET_SIDE);
    return true;
}

static size_t tile_row_bytes(const nf_grid_info *info)
{
    return info->layout.size[0] * nf_texel_bytes(&info->encoding);
}

nf_picture_size nf_sheet_measure(const nf_sheet *sheet, const nf_grid_info *info)
{
    return (nf_picture_size){info->layout.size[0] * sheet->columns,
                             info->layout.size[1] * sheet->rows,
                             tile_row_bytes(info) * sheet->columns};
}

/// The row of a slice that is this row of its tile, and the reverse. A 2D grid is a picture
/// already.
static size_t match_row(const nf_sheet *sheet, const nf_grid_info *info, size_t row)
{
    bool same = sheet->top_row_is_lowest_y || nf_layout_dimension(&info->layout) == 2;
    return same ? row : info->layout.size[1] - 1 - row;
}

bool nf_sheet_place_slice(const nf_sheet *sheet, const nf_grid_info *info, const uint8_t *slice,
                          int z, uint8_t *tiles)
{
    size_t bytes = tile_row_bytes(info);
    int column = z % sheet->columns;
    bool is_last = z + 1 == info->layout.size[2];
    int far_outside = info->encoding.scale < 0 ? 0 : 0xFF;
    for (size_t row = 0; row < (size_t)info->layout.size[1]; row++) {
        const uint8_t *texels = slice + match_row(sheet, info, row) * bytes;
        uint8_t *pixels = tiles + row * sheet->columns * bytes;
        memcpy(pixels + column * bytes, texels, bytes);
        for (int spare = column + 1; is_last && spare < sheet->columns; spare++) {
            if (sheet->repeats_last_slice)
                memcpy(pixels + spare * bytes, texels, bytes);
            else
                memset(pixels + spare * bytes, far_outside, bytes);
        }
    }
    return is_last || column + 1 == sheet->columns;
}

void nf_sheet_take_row(const nf_sheet *sheet, const nf_grid_info *info, const uint8_t *pixels,
                       int row, uint8_t *texels)
{
    size_t bytes = tile_row_bytes(info);
    size_t height = info->layout.size[1], depth = info->layout.size[2], columns = sheet->columns;
    size_t y = match_row(sheet, info, row % height);
    for (size_t column = 0, z = row / height * columns; column < columns && z < depth;
         column++, z++)
        memcpy(texels + (z * height + y) * bytes, pixels + column * bytes, bytes);
}
