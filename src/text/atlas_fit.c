// Choosing an atlas's pages, and placing its tiles on them.
#include "base/error.h"
#include "text/atlas.h"
#include "text/pack.h"

/// A size that grows is found to within this share.
#define SIZE_PRECISION 1e-3

typedef struct fitting {
    nf_atlas *atlas;
    nf_packed *items; ///< Each tile, with the spacing on its right and below.
    int largest[2];   ///< Of a tile.
    double area;      ///< Of the items.
    int page[2];
    bool failed; ///< Memory ran out.
} fitting;

static bool note_tiles(fitting *self, bool widened, nf_error *error)
{
    nf_atlas *atlas = self->atlas;
    self->area = self->largest[0] = self->largest[1] = 0;
    for (size_t i = 0; i < atlas->count; i++) {
        nf_tile tile = {0};
        if (!atlas->cells[i].is_blank && !nf_atlas_size_tile(atlas, &atlas->cells[i], &tile, error))
            return false;
        if (widened && !atlas->cells[i].is_blank)
            nf_atlas_widen_tile(atlas, &tile);
        for (int axis = 0; axis < 2; axis++) {
            int side = atlas->glyphs[i].size[axis] = tile.size[axis];
            atlas->glyphs[i].corner[axis] = tile.corner[axis];
            self->items[i].size[axis] = side > 0 ? side + atlas->options.spacing : 0;
            self->largest[axis] = nf_max_int(self->largest[axis], side);
        }
        self->area += (double)self->items[i].size[0] * self->items[i].size[1];
    }
    return true;
}

/// Sizes every tile for this many texels to the em.
static bool size_tiles(fitting *self, double size, nf_error *error)
{
    nf_atlas_set_size(self->atlas, size);
    return note_tiles(self, false, error) &&
           (!self->atlas->options.grid.is_uniform ||
            (nf_atlas_choose_cell(self->atlas, error) && note_tiles(self, true, error)));
}

/// Counts the columns that a page has, and the rows that those take.
static void divide_grid(const fitting *self, int width, int height)
{
    const nf_atlas_options *options = &self->atlas->options;
    nf_atlas_grid_info *grid = &self->atlas->info.grid;
    grid->columns = options->grid.columns > 0
                        ? options->grid.columns
                        : nf_max_int((width + options->spacing) / grid->cell[0], 1);
    double rows = ceil(self->area / grid->cell[0] / grid->cell[1] / grid->columns);
    grid->rows = nf_min_int((int)nf_max(rows, 1), (height + options->spacing) / grid->cell[1]);
}

/// Packs onto pages of this size, which become the fitting's. Returns how many, or 0.
static int pack(fitting *self, int width, int height, int most_pages)
{
    nf_atlas *atlas = self->atlas;
    int room[2] = {width + atlas->options.spacing, height + atlas->options.spacing};
    self->page[0] = width;
    self->page[1] = height;
    if (atlas->options.grid.is_uniform) {
        divide_grid(self, width, height);
        int taken = atlas->info.grid.columns * atlas->info.grid.cell[0];
        room[0] = taken <= room[0] ? taken : 0;
    }
    if (self->failed || width < self->largest[0] || height < self->largest[1] ||
        self->area > (double)room[0] * room[1] * most_pages)
        return 0;
    int pages = nf_pack_rectangles(self->items, atlas->count, room, most_pages, &atlas->store);
    self->failed = pages < 0;
    return nf_max_int(pages, 0);
}

static int round_up(int value, int step)
{
    return (int)nf_groups((size_t)nf_max_int(value, 1), (size_t)step) * step;
}

static bool fit_tight(fitting *self, const int most[2])
{
    int width = round_up(nf_max_int((int)sqrt(self->area), self->largest[0]), 4);
    if (!pack(self, nf_min_int(width, most[0]), most[1], 1) && !pack(self, most[0], most[1], 1))
        return false;
    int height = 0;
    for (size_t i = 0; i < self->atlas->count; i++)
        height = nf_max_int(height, self->items[i].at[1] + self->atlas->glyphs[i].size[1]);
    self->page[1] = nf_min_int(round_up(height, 4), most[1]);
    return true;
}

/// The page is the cells and no more.
static bool fit_grid(fitting *self, const int most[2])
{
    const nf_atlas_grid_info *grid = &self->atlas->info.grid;
    int width = round_up((int)nf_min(sqrt(self->area), most[0]), grid->cell[0]);
    divide_grid(self, nf_min_int(width, most[0]), most[1]);
    return pack(self, nf_min_int(grid->columns * grid->cell[0], most[0]),
                nf_min_int(grid->rows * grid->cell[1], most[1]), 1);
}

static bool fit_square(fitting *self, const int most[2], int step)
{
    int low = 0, high = nf_min_int(most[0], most[1]) / step; // In steps. Only `high` fits.
    if (high == 0 || !pack(self, high * step, high * step, 1))
        return false;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(pack(self, middle * step, middle * step, 1) ? &high : &low) = middle;
    }
    return pack(self, high * step, high * step, 1);
}

static bool fit_power(fitting *self, const int most[2], bool is_square)
{
    for (int side = 1; side <= most[0]; side *= 2)
        if ((!is_square && side > 1 && side / 2 <= most[1] && pack(self, side, side / 2, 1)) ||
            (side <= most[1] && pack(self, side, side, 1)))
            return true;
    return false;
}

static bool fit_one_page(fitting *self)
{
    const int *most = self->atlas->options.page_size;
    nf_page_shape shape = self->atlas->options.shape;
    if (shape == NF_PAGE_TIGHT)
        return self->atlas->options.grid.is_uniform ? fit_grid(self, most) : fit_tight(self, most);
    if (shape == NF_PAGE_POWER_SQUARE || shape == NF_PAGE_POWER_RECTANGLE)
        return fit_power(self, most, shape == NF_PAGE_POWER_SQUARE);
    if (shape == NF_PAGE_FIXED)
        return pack(self, most[0], most[1], 1);
    return fit_square(self, most, 1 << (shape - NF_PAGE_SQUARE));
}

static bool fits_at(fitting *self, double size)
{
    return size_tiles(self, size, NULL) && pack(self, self->page[0], self->page[1], 1);
}

static void grow(fitting *self)
{
    double low = self->atlas->info.size, high = NF_MAX_GLYPH_SIZE;
    while (self->area > 0 && high > low * (1 + SIZE_PRECISION)) {
        double middle = sqrt(low * high);
        *(fits_at(self, middle) ? &low : &high) = middle;
    }
    fits_at(self, low);
}

static bool check_largest(const fitting *self, nf_error *error)
{
    const nf_atlas *atlas = self->atlas;
    const int *page = atlas->options.page_size;
    for (const nf_atlas_glyph *glyph = atlas->glyphs; glyph < atlas->glyphs + atlas->count; glyph++)
        if (glyph->size[0] > page[0] || glyph->size[1] > page[1])
            return NF_FAIL(error, NF_ERROR_LIMIT,
                           "the glyph for U+%04X is %d x %d texels, larger than a page of %d x %d; "
                           "use a page size of at least %d, or a smaller size",
                           (unsigned)glyph->code, glyph->size[0], glyph->size[1], page[0], page[1],
                           nf_max_int(self->largest[0], self->largest[1]));
    return true;
}

/// Returns how many pages there are, or 0 on failure.
static int choose_pages(fitting *self, nf_error *error)
{
    const nf_atlas_options *options = &self->atlas->options;
    const int *most = options->page_size;
    int most_pages = options->one_page || options->grows ? 1 : NF_MAX_PAGES;
    int pages = fit_one_page(self) ? 1 : pack(self, most[0], most[1], most_pages);
    if (pages && options->grows)
        grow(self);
    if (!pages && !self->failed)
        nf_error_set(error, NF_ERROR_LIMIT,
                     "the glyphs do not fit on %d page%s of %d x %d; use a larger page, a smaller "
                     "size or fewer characters",
                     most_pages, most_pages > 1 ? "s" : "", most[0], most[1]);
    return self->failed ? 0 : pages;
}

bool nf_atlas_fit(nf_atlas *atlas)
{
    nf_error *error = atlas->store.error;
    fitting self = {.atlas = atlas};
    self.items = nf_arena_take(&atlas->store, atlas->count, sizeof *self.items);
    if (!self.items || !size_tiles(&self, atlas->options.size, error) ||
        !check_largest(&self, error))
        return false;
    int pages = choose_pages(&self, error);
    double *fills = pages ? nf_arena_zeros(&atlas->store, (size_t)pages, sizeof *fills) : NULL;
    if (!fills)
        return false;
    for (size_t i = 0; i < atlas->count; i++) {
        nf_atlas_glyph *glyph = &atlas->glyphs[i];
        glyph->page = self.items[i].page;
        memcpy(glyph->at, self.items[i].at, sizeof glyph->at);
        fills[glyph->page] += (double)glyph->size[0] * glyph->size[1] / self.page[0] / self.page[1];
    }
    atlas->info.page.width = self.page[0];
    atlas->info.page.height = self.page[1];
    atlas->info.page_count = pages;
    atlas->info.fills = fills;
    return true;
}
