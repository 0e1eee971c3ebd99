#include "glyph_oracle.h"

#include FT_MULTIPLE_MASTERS_H
#include FT_OUTLINE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ZOOM = ORACLE_ZOOM, INK = 1, WRONG = 2, CROSSED = 4, FARTHEST = 3 * ZOOM };

// In texels:
#define FLATNESS 0.002
#define ASIDE 0.001 // How far to each side of a segment it is asked whether that is painted.

FT_Face oracle_open(const char *path, double weight)
{
    FT_Library library;
    FT_Face face;
    if (FT_Init_FreeType(&library) || FT_New_Face(library, path, 0, &face))
        return NULL;
    // Weight is the first axis, or the only one, of the fonts that are judged.
    if (weight > 0 && FT_Set_Var_Design_Coordinates(face, 1, &(FT_Fixed){lround(weight * 65536)}))
        return NULL;
    return face;
}

void oracle_close(FT_Face face)
{
    FT_Done_FreeType(face->glyph->library);
}

/// The outline in 64ths of a pixel, from the tile's corner.
static FT_Outline *load(FT_Face face, const judged_tile *tile)
{
    FT_UInt pixels = (FT_UInt)lround(tile->em * ZOOM);
    if ((face->size->metrics.y_ppem != pixels && FT_Set_Pixel_Sizes(face, 0, pixels)) ||
        FT_Load_Glyph(face, tile->glyph, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP))
        abort();
    FT_Outline_Translate(&face->glyph->outline, -lround(tile->corner[0] * ZOOM * 64),
                         -lround(tile->corner[1] * ZOOM * 64));
    return &face->glyph->outline;
}

static int clamp(int value, int count)
{
    return value < 0 ? 0 : value < count ? value : count - 1;
}

typedef struct picture {
    unsigned char *pixels; ///< The top row first.
    int width, height;
} picture;

/// Each row of texels, filtered along x. A one-channel tile's is given three times.
static float *widen(const judged_tile *tile)
{
    int width = tile->size[0] * ZOOM;
    float *wide = calloc(3 * (size_t)(width * tile->size[1]), sizeof *wide);
    for (int row = 0; row < 3 * tile->size[1]; row++) {
        const unsigned char *from = tile->texels +
                                    (ptrdiff_t)row / 3 * tile->size[0] * tile->channels +
                                    (tile->channels > 1 ? row % 3 : 0);
        for (int left = -1; left < tile->size[0]; left++) {
            float a = from[(ptrdiff_t)clamp(left, tile->size[0]) * tile->channels];
            float b = from[(ptrdiff_t)clamp(left + 1, tile->size[0]) * tile->channels];
            int start = left * ZOOM + ZOOM / 2;
            for (int x = start < 0 ? 0 : start; x < start + ZOOM && x < width; x++)
                wide[row * width + x] = a + (b - a) * ((float)(x - start) + 0.5f) / ZOOM;
        }
    }
    return wide;
}

/// Turns the raster's coverage into INK, WRONG and, where the outline passes through, CROSSED.
static void compare(const picture *image, const judged_tile *tile, tile_verdict *verdict)
{
    float *wide = widen(tile);
    ptrdiff_t width = image->width;
    for (int y = 0; y < image->height; y++) {
        int above = (y + ZOOM / 2) / ZOOM - 1, ink = 0, wrong = 0;
        float share = ((float)((y + ZOOM / 2) % ZOOM) + 0.5f) / ZOOM;
        const float *a = wide + 3 * width * clamp(above, tile->size[1]);
        const float *b = wide + 3 * width * clamp(above + 1, tile->size[1]);
        unsigned char *row = image->pixels + y * width;
        for (ptrdiff_t x = 0; x < width; x++) {
            int bright = 0, is_ink = row[x] >> 7;
            for (ptrdiff_t i = x; i < x + 3 * width; i += width)
                bright += a[i] + share * (b[i] - a[i]) > 127.5f;
            int is_wrong = bright >> 1 ^ is_ink;
            ink += is_ink;
            wrong += is_wrong;
            row[x] = (unsigned char)(INK * is_ink + WRONG * is_wrong +
                                     CROSSED * (row[x] > 16 && row[x] < 240));
        }
        verdict->ink += (size_t)ink;
        verdict->wrong += (size_t)wrong;
    }
    free(wide);
}

/// In pixels, to the nearest that the raster has on the outline or beyond it.
static double depth_of(const picture *image, int x, int y)
{
    int side = image->pixels[y * image->width + x] & INK, least = FARTHEST * FARTHEST;
    if (image->pixels[y * image->width + x] & CROSSED)
        return 1;
    for (int ring = 1; ring * ring < least; ring++) {
        for (int j = -ring; j <= ring; j++) {
            for (int i = -ring; i <= ring; i += abs(j) == ring ? 1 : 2 * ring) {
                int at = clamp(y + j, image->height) * image->width + clamp(x + i, image->width);
                if ((image->pixels[at] & (INK | CROSSED)) != side && i * i + j * j < least)
                    least = i * i + j * j;
            }
        }
    }
    return sqrt(least);
}

/// Clears the patch of wrong pixels that holds `start`.
static void judge_patch(const picture *image, int start, int *stack, tile_verdict *verdict)
{
    double shallowest = FARTHEST;
    image->pixels[start] &= ~WRONG;
    stack[0] = start;
    for (int count = 1; count > 0;) {
        int x = stack[--count] % image->width, y = stack[count] / image->width;
        double depth = depth_of(image, x, y);
        shallowest = fmin(shallowest, depth);
        verdict->deepest = fmax(verdict->deepest, (depth - 0.5) / ZOOM);
        for (int i = 0; i < 9; i++) {
            int at = clamp(y + i / 3 - 1, image->height) * image->width +
                     clamp(x + i % 3 - 1, image->width);
            if (image->pixels[at] & WRONG) {
                image->pixels[at] &= ~WRONG;
                stack[count++] = at;
            }
        }
    }
    verdict->specks += shallowest > ZOOM / 4.0 + 0.5;
    verdict->near_specks += shallowest > ZOOM / 8.0 + 0.5;
}

void oracle_judge_picture(FT_Face face, const judged_tile *tile, tile_verdict *verdict)
{
    picture image = {.width = tile->size[0] * ZOOM, .height = tile->size[1] * ZOOM};
    size_t count = (size_t)image.width * (size_t)image.height;
    image.pixels = calloc(count, 1);
    FT_Bitmap bitmap = {.rows = (unsigned)image.height,
                        .width = (unsigned)image.width,
                        .pitch = image.width,
                        .buffer = image.pixels,
                        .num_grays = 256,
                        .pixel_mode = FT_PIXEL_MODE_GRAY};
    if (FT_Outline_Get_Bitmap(face->glyph->library, load(face, tile), &bitmap))
        abort();
    size_t before = verdict->wrong;
    compare(&image, tile, verdict);
    int *stack = malloc((verdict->wrong - before + 1) * sizeof *stack);
    for (size_t i = 0; i < count; i += sizeof(uint64_t)) {
        uint64_t eight;
        memcpy(&eight, image.pixels + i, sizeof eight);
        for (size_t k = i; eight & WRONG * 0x0101010101010101u && k < i + sizeof eight; k++)
            if (image.pixels[k] & WRONG)
                judge_patch(&image, (int)k, stack, verdict);
    }
    free(stack);
    free(image.pixels);
}

typedef struct point {
    double x, y;
} point;

typedef struct segment {
    point from, to;
} segment;

typedef struct polygon {
    segment *segments;
    size_t count, capacity;
    point pen;
} polygon;

static point mix(point a, point b, double t)
{
    return (point){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
}

static point in_texels(const FT_Vector *vector)
{
    return (point){(double)vector->x / (64 * ZOOM), (double)vector->y / (64 * ZOOM)};
}

static int add_curve(polygon *shape, const FT_Vector *const *controls, int degree)
{
    point all[4] = {shape->pen};
    double bend = 0;
    for (int i = 1; i <= degree; i++)
        all[i] = in_texels(controls[i - 1]);
    for (int i = 1; i < degree; i++)
        bend = fmax(bend, hypot(all[i - 1].x - 2 * all[i].x + all[i + 1].x,
                                all[i - 1].y - 2 * all[i].y + all[i + 1].y));
    int steps = 1 + (int)sqrt(degree * (degree - 1) * bend / (8 * FLATNESS));
    for (int step = 1; step <= steps; step++) {
        point p[4] = {all[0], all[1], all[2], all[3]};
        for (int left = degree; left > 0; left--)
            for (int i = 0; i < left; i++)
                p[i] = mix(p[i], p[i + 1], (double)step / steps);
        if (shape->count == shape->capacity) {
            shape->capacity = 2 * shape->capacity + 256;
            segment *grown = realloc(shape->segments, shape->capacity * sizeof *grown);
            if (!grown)
                abort();
            shape->segments = grown;
        }
        point end = step == steps ? all[degree] : p[0];
        if (end.x != shape->pen.x || end.y != shape->pen.y)
            shape->segments[shape->count++] = (segment){shape->pen, end};
        shape->pen = end;
    }
    return 0;
}

static int move_to(const FT_Vector *to, void *shape)
{
    ((polygon *)shape)->pen = in_texels(to);
    return 0;
}

static int line_to(const FT_Vector *to, void *shape)
{
    return add_curve(shape, &to, 1);
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *shape)
{
    return add_curve(shape, (const FT_Vector *[]){control, to}, 2);
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *shape)
{
    return add_curve(shape, (const FT_Vector *[]){first, second, to}, 3);
}

/// Positive if `p` is to the left of the segment.
static double side_of(const segment *line, point p)
{
    return (line->to.x - line->from.x) * (p.y - line->from.y) -
           (line->to.y - line->from.y) * (p.x - line->from.x);
}

static bool is_painted(const polygon *shape, point p)
{
    int winding = 0;
    for (size_t i = 0; i < shape->count; i++) {
        const segment *line = &shape->segments[i];
        int rise = (line->from.y <= p.y) - (line->to.y <= p.y);
        if (rise != 0 && rise * side_of(line, p) > 0)
            winding += rise;
    }
    return winding != 0;
}

/// The parameter of the next place after `done` where another segment meets this one, or 1.
static double next_meeting(const polygon *shape, const segment *line, double done)
{
    double next = 1;
    for (size_t i = 0; i < shape->count; i++) {
        const segment *other = &shape->segments[i];
        double from = side_of(other, line->from), to = side_of(other, line->to);
        if (from * to < 0 && side_of(line, other->from) * side_of(line, other->to) <= 1e-12) {
            double t = from / (from - to);
            next = t > done + 1e-9 && t < next ? t : next;
        }
    }
    return next;
}

/// If a stretch has paint on one side alone, lowers the distances of the texels around it.
static void spread(const polygon *shape, point a, point b, const judged_tile *tile, double *nearest)
{
    double dx = b.x - a.x, dy = b.y - a.y, length = hypot(dx, dy), reach = tile->range / 2 + 1;
    point middle = mix(a, b, 0.5), aside = {-dy / length * ASIDE, dx / length * ASIDE};
    if (!(length > 1e-9) || is_painted(shape, (point){middle.x + aside.x, middle.y + aside.y}) ==
                                is_painted(shape, (point){middle.x - aside.x, middle.y - aside.y}))
        return;
    for (int y = clamp((int)(fmin(a.y, b.y) - reach), tile->size[1]);
         y <= clamp((int)(fmax(a.y, b.y) + reach), tile->size[1]); y++) {
        for (int x = clamp((int)(fmin(a.x, b.x) - reach), tile->size[0]);
             x <= clamp((int)(fmax(a.x, b.x) + reach), tile->size[0]); x++) {
            double px = x + 0.5 - a.x, py = y + 0.5 - a.y;
            double t = fmin(fmax((px * dx + py * dy) / (length * length), 0), 1);
            double *least = &nearest[y * tile->size[0] + x];
            *least = fmin(*least, sqrt(pow(px - t * dx, 2) + pow(py - t * dy, 2)));
        }
    }
}

void oracle_judge_distance(FT_Face face, const judged_tile *tile, tile_verdict *verdict)
{
    polygon shape = {0};
    FT_Outline_Decompose(load(face, tile),
                         &(FT_Outline_Funcs){move_to, line_to, conic_to, cubic_to, 0, 0}, &shape);
    int width = tile->size[0], count = width * tile->size[1];
    double *nearest = calloc((size_t)count, sizeof *nearest);
    for (int i = 0; i < count; i++)
        nearest[i] = tile->range / 2;
    for (size_t i = 0; i < shape.count; i++) {
        const segment *line = &shape.segments[i];
        for (double done = 0; done < 1;) {
            double next = next_meeting(&shape, line, done);
            spread(&shape, mix(line->from, line->to, done), mix(line->from, line->to, next), tile,
                   nearest);
            done = next;
        }
    }
    for (int i = 0; i < count; i++) {
        int x = i % width, y = i / width, texel = (tile->size[1] - 1 - y) * width + x;
        double stored =
            (tile->texels[(texel + 1) * tile->channels - 1] / 255.0 - 0.5) * tile->range;
        // Off the grid of the font's units, so as not to land on a buried edge.
        bool inside = is_painted(&shape, (point){x + 0.500013, y + 0.500007});
        verdict->distance_error =
            fmax(verdict->distance_error, fabs(stored - (inside ? nearest[i] : -nearest[i])));
    }
    free(nearest);
    free(shape.segments);
}
