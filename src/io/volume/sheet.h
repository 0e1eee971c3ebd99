// How a volume's z slices are laid out in one picture: left to right, then downward.
#ifndef NF_IO_SHEET_H
#define NF_IO_SHEET_H

#include <nearfield/grid.h>

/// The most pixels along a side; libpng's readers stop here too.
#define NF_MAX_SHEET_SIDE 1000000

/// In tiles. Both are 0 where a file is no sheet. A 2D picture is a sheet of one tile.
typedef struct nf_sheet {
    int columns, rows;
    bool top_row_is_lowest_y; ///< In each tile of a volume. Else y runs up.
    /// Spare tiles repeat the last slice, which keeps them part of the field. Else they hold the
    /// integer for far outside.
    bool repeats_last_slice;
} nf_sheet;

/// Sets the tiles for a grid of `size`: this many `columns`, or for 0 a sheet that is nearly
/// square.
bool nf_sheet_plan(const int size[3], int columns, nf_sheet *sheet, nf_error *error);

typedef struct nf_picture_size {
    int width, height; ///< Pixels.
    size_t row_bytes;
} nf_picture_size;

nf_picture_size nf_sheet_measure(const nf_sheet *sheet, const nf_grid_info *info);

/// Puts slice `z` in `tiles`, the pixels of one row of tiles. Returns whether that row is now
/// whole.
bool nf_sheet_place_slice(const nf_sheet *sheet, const nf_grid_info *info, const uint8_t *slice,
                          int z, uint8_t *tiles);

/// Copies a row of the picture to its places among the grid's `texels`.
void nf_sheet_take_row(const nf_sheet *sheet, const nf_grid_info *info, const uint8_t *pixels,
                       int row, uint8_t *texels);

#endif
