// Cut-outs against the alpha itself, sampled as a GPU would. Each card lies in the plane z = 0,
// with one texel to a unit.
#include "shapes.h"

enum { SIDE = 48, MOST_CELLS = 12 };

/// A rectangle of the endless texture, divided into cells of two triangles.
typedef struct card {
    uint8_t texels[SIDE * SIDE];
    nf_cutout_material material;
    double low[2], high[2];
    double fade[2]; ///< The vertex alpha at the left and right.
    size_t vertex_count, count;
    double vertices[(MOST_CELLS + 1) * (MOST_CELLS + 1)][3];
    float uvs[(MOST_CELLS + 1) * (MOST_CELLS + 1)][2], alphas[(MOST_CELLS + 1) * (MOST_CELLS + 1)];
    uint32_t indices[6 * MOST_CELLS * MOST_CELLS];
} card;

static void start_card(card *made)
{
    *made = (card){.material = {.cutoff = 0.5, .alpha = made->texels, .size = {SIDE, SIDE}},
                   .high = {SIDE, SIDE},
                   .fade = {1, 1}};
}

static void divide(card *made, uint32_t cells)
{
    made->vertex_count = made->count = 0;
    for (uint32_t y = 0; y <= cells; y++) {
        for (uint32_t x = 0; x <= cells; x++) {
            uint32_t at = (uint32_t)made->vertex_count++, above = at + cells + 1;
            for (int axis = 0; axis < 2; axis++) {
                double share = (double)(axis ? y : x) / cells;
                made->uvs[at][axis] =
                    (float)((made->low[axis] + share * (made->high[axis] - made->low[axis])) /
                            SIDE);
                made->vertices[at][axis] = (double)made->uvs[at][axis] * SIDE;
            }
            made->alphas[at] = (float)(made->fade[0] + (made->fade[1] - made->fade[0]) * x / cells);
            if (x == cells || y == cells)
                continue;
            memcpy(made->indices + 3 * made->count,
                   (uint32_t[]){at, at + 1, above + 1, at, above + 1, above}, sizeof(uint32_t[6]));
            made->count += 2;
        }
    }
}

static nf_cutout *try_cut(const card *made, const nf_cutout_options *options, nf_error *error)
{
    nf_triangles triangles = {
        {made->vertices, made->vertex_count, NF_DOUBLE}, made->indices, made->count, NULL};
    nf_cutout_paint paint = {&made->material, 1, NULL, made->uvs[0], made->alphas};
    return nf_cutout_create(triangles, &paint, options, error);
}

/// With voxels so large that they ask for no more than a texel's precision.
static nf_cutout *cut(const card *made)
{
    nf_cutout *cutout = try_cut(made, &(nf_cutout_options){.voxel = 4}, NULL);
    assert_non_null(cutout);
    return cutout;
}

static double texel_at(const card *made, int x, int y)
{
    int at[2] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        int tile = (int)floor((double)at[axis] / SIDE), within = at[axis] - tile * SIDE;
        nf_wrap wrap = made->material.wrap[axis];
        at[axis] = wrap == NF_WRAP_CLAMP                ? (tile < 0   ? 0
                                                           : tile > 0 ? SIDE - 1
                                                                      : within)
                   : wrap == NF_WRAP_MIRROR && tile % 2 ? SIDE - 1 - within
                                                        : within;
    }
    return made->texels[at[1] * SIDE + at[0]] / 255.0;
}

static bool is_opaque(const card *made, double x, double y)
{
    if (x < made->low[0] || x > made->high[0] || y < made->low[1] || y > made->high[1])
        return false;
    int left = (int)floor(x - 0.5), top = (int)floor(y - 0.5);
    double s = x - 0.5 - left, t = y - 0.5 - top;
    double alpha =
        (1 - t) * ((1 - s) * texel_at(made, left, top) + s * texel_at(made, left + 1, top)) +
        t * ((1 - s) * texel_at(made, left, top + 1) + s * texel_at(made, left + 1, top + 1));
    if (made->material.nearest)
        alpha = texel_at(made, (int)floor(x), (int)floor(y));
    double share = (x - made->low[0]) / (made->high[0] - made->low[0]);
    return alpha * (made->fade[0] + share * (made->fade[1] - made->fade[0])) >=
           made->material.cutoff;
}

/// Searches outwards, to an eighth of a texel, and always tries the texels' centres.
static bool is_near_opaque(const card *made, double x, double y, double reach)
{
    int rings = (int)(8 * reach) + 1;
    for (int ring = 0; ring <= rings; ring++) {
        for (int i = -ring; i <= ring; i++) {
            for (int k = -ring; k <= ring; k += abs(i) == ring ? 1 : 2 * ring) {
                double u = (round(8 * x) + i) / 8, v = (round(8 * y) + k) / 8;
                if (hypot(u - x, v - y) <= reach && is_opaque(made, u, v))
                    return true;
            }
        }
    }
    return false;
}

static const double *corner_of(nf_triangles pieces, size_t triangle, size_t corner)
{
    return (const double *)pieces.vertices.coordinates +
           3 * (size_t)pieces.indices[3 * triangle + corner % 3];
}

static double area_of(nf_triangles pieces, size_t triangle)
{
    const double *a = corner_of(pieces, triangle, 0), *b = corner_of(pieces, triangle, 1);
    const double *c = corner_of(pieces, triangle, 2);
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}

static double total_area(nf_triangles pieces)
{
    double area = 0;
    for (size_t i = 0; i < pieces.count; i++)
        area += area_of(pieces, i);
    return area;
}

/// That every piece faces up and is within `reach` of the alpha's shape, and the reverse.
static void assert_within(const card *made, const nf_cutout *cutout, double reach, uint64_t *seed)
{
    enum { PROBES = 3000 };
    nf_triangles pieces = nf_cutout_triangles(cutout);
    assert_true(pieces.count > 0);
    for (size_t probe = 0; probe < PROBES; probe++) {
        size_t i = (size_t)random_int(seed, 0, (int)pieces.count - 1);
        assert_true(area_of(pieces, i) > -1e-3);
        double s = random_between(seed, 0, 1), t = random_between(seed, 0, 1 - s), at[2];
        for (int axis = 0; axis < 2; axis++)
            at[axis] = s * corner_of(pieces, i, probe)[axis] +
                       t * corner_of(pieces, i, probe + 1)[axis] +
                       (1 - s - t) * corner_of(pieces, i, probe + 2)[axis];
        if (!is_near_opaque(made, at[0], at[1], reach))
            fail_msg("(%g, %g) is on a piece, far from anything opaque", at[0], at[1]);
    }
    // Within half a texel of its border, a card leaves out what the next texel would add.
    double points[PROBES][3] = {{0}};
    float distances[PROBES];
    for (size_t i = 0; i < PROBES; i++)
        for (int axis = 0; axis < 2; axis++)
            points[i][axis] = random_between(seed, made->low[axis] + 1, made->high[axis] - 1);
    nf_field *field = nf_mesh_create(pieces, &(nf_mesh_options){.sign = NF_SIGN_NONE}, NULL);
    assert_true(
        nf_sample(field, (nf_points){points, PROBES, NF_DOUBLE}, distances, NULL, NULL, NULL));
    nf_field_free(field);
    for (size_t i = 0; i < PROBES; i++)
        if (is_opaque(made, points[i][0], points[i][1]) && distances[i] > reach)
            fail_msg("(%g, %g) is opaque, and %g from the pieces", points[i][0], points[i][1],
                     distances[i]);
}

static void paint_disc(card *made, double radius)
{
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            made->texels[y * SIDE + x] =
                (uint8_t)(255 *
                          fmin(1, fmax(0, 0.5 + radius -
                                              hypot(x + 0.5 - SIDE / 2.0, y + 0.5 - SIDE / 2.0))));
}

/// Hard or soft noise, in blobs of a random size.
static void paint_noise(card *made, uint64_t *seed)
{
    int blob = random_int(seed, 1, 6), hard = random_int(seed, 0, 1);
    double density = random_between(seed, 0.1, 0.9);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double value = random_between(seed, 0, 1);
            uint8_t *texel = &made->texels[y * SIDE + x];
            *texel = x % blob   ? texel[-1]
                     : y % blob ? texel[-SIDE]
                                : (uint8_t)(255 * (hard ? value < density : value));
        }
    }
}

static void random_cards_are_within_a_texel(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < rounds(60); round++) {
        card made;
        start_card(&made);
        paint_noise(&made, &seed);
        made.material.cutoff = random_between(&seed, 0.1, 0.7);
        made.material.nearest = round % 5 == 0;
        made.fade[0] = round % 5 == 1 ? random_between(&seed, 0, 1) : 1;
        for (int axis = 0; axis < 2 && round % 4; axis++) {
            made.material.wrap[axis] = (nf_wrap)random_int(&seed, 0, 2);
            made.low[axis] = random_between(&seed, -SIDE, SIDE / 4.0);
            made.high[axis] = random_between(&seed, SIDE * 0.75, 2 * SIDE);
        }
        divide(&made, (uint32_t)random_int(&seed, 1, MOST_CELLS));
        nf_cutout *cutout = cut(&made);
        assert_false(nf_cutout_describe(cutout).coarse);
        assert_within(&made, cutout, 1, &seed);
        nf_cutout_free(cutout);
    }
}

/// The length of the edges that no other piece runs back along, to the last bit.
static double rim_length(nf_triangles pieces)
{
    double length = 0;
    for (size_t i = 0; i < 3 * pieces.count; i++) {
        const double *from = corner_of(pieces, i / 3, i), *to = corner_of(pieces, i / 3, i + 1);
        bool shared = false;
        for (size_t k = 0; k < 3 * pieces.count && !shared; k++) {
            const double *start = corner_of(pieces, k / 3, k),
                         *end = corner_of(pieces, k / 3, k + 1);
            shared =
                start[0] == to[0] && start[1] == to[1] && end[0] == from[0] && end[1] == from[1];
        }
        length += shared ? 0 : hypot(to[0] - from[0], to[1] - from[1]);
    }
    return length;
}

static void a_disc_is_a_few_pieces_that_weld(void **state)
{
    (void)state;
    for (uint32_t cells = 1; cells <= MOST_CELLS; cells++) {
        card made;
        start_card(&made);
        paint_disc(&made, 20);
        divide(&made, cells);
        nf_cutout *cutout = cut(&made);
        nf_triangles pieces = nf_cutout_triangles(cutout);
        nf_cutout_info info = nf_cutout_describe(cutout);
        assert_near(rim_length(pieces), 2 * M_PI * 20, 2);
        assert_near(total_area(pieces), M_PI * 19.75 * 19.75, M_PI * 20 * 0.5);
        assert_int_equal(pieces.count, made.count - info.cut - info.removed + info.pieces);
        assert_true(info.pieces < 3 * info.cut + 16);
        for (size_t i = 0; i < pieces.count; i++)
            assert_true(pieces.sheets[i]);
        nf_cutout_free(cutout);
    }
}

static void opaque_triangles_are_untouched(void **state)
{
    (void)state;
    card made;
    start_card(&made);
    memset(made.texels, 255, sizeof made.texels);
    made.texels[SIDE + 2] = made.texels[SIDE + 3] = made.texels[2 * SIDE + 3] =
        made.texels[2 * SIDE + 4] = 0;
    made.texels[SIDE + 4] = made.texels[SIDE + 5] = made.texels[2 * SIDE + 5] = 0;
    divide(&made, 4);
    nf_cutout *cutout = try_cut(&made, NULL, NULL);
    nf_triangles pieces = nf_cutout_triangles(cutout);
    size_t rest = made.count - 2;
    assert_in_range(nf_cutout_describe(cutout).cut, 1, 2);
    assert_memory_equal(pieces.indices + 3 * (pieces.count - rest), made.indices + 6,
                        3 * rest * sizeof(uint32_t));
    assert_memory_equal(pieces.vertices.coordinates, made.vertices,
                        made.vertex_count * sizeof *made.vertices);
    // So small a hole might be an opening in a solid.
    assert_false(pieces.sheets[0]);
    nf_cutout_free(cutout);
}

static void no_sliver_comes_from_beyond_the_card(void **state)
{
    (void)state;
    card made;
    start_card(&made);
    made.material.cutoff = 0.2;
    for (int i = 0; i < SIDE * SIDE; i++)
        made.texels[i] = i % SIDE < SIDE / 2 ? 255 : 0;
    divide(&made, 1);
    nf_cutout *cutout = cut(&made);
    nf_triangles pieces = nf_cutout_triangles(cutout);
    for (size_t i = 0; i < 3 * pieces.count; i++)
        assert_true(corner_of(pieces, i / 3, i)[0] < SIDE / 2.0 + 1);
    nf_cutout_free(cutout);

    made.low[0] = SIDE / 2.0;
    divide(&made, 1);
    cutout = cut(&made);
    assert_int_equal(nf_cutout_triangles(cutout).count, 0);
    nf_cutout_free(cutout);
}

static void a_seam_of_a_solid_is_not_cut(void **state)
{
    (void)state;
    card made;
    start_card(&made);
    // The island's slanted edge runs along the clear background.
    for (int i = 0; i < SIDE * SIDE; i++)
        made.texels[i] = i % SIDE > i / SIDE ? 255 : i % SIDE == i / SIDE ? 100 : 0;
    divide(&made, 1);
    made.count = 1;
    nf_cutout *cutout = try_cut(&made, NULL, NULL);
    assert_int_equal(nf_cutout_describe(cutout).cut, 0);
    assert_int_equal(nf_cutout_triangles(cutout).count, 1);
    assert_false(nf_cutout_triangles(cutout).sheets[0]);
    nf_cutout_free(cutout);
}

static void vertex_alpha_alone_cuts_along_a_line(void **state)
{
    (void)state;
    card made;
    start_card(&made);
    made.material = (nf_cutout_material){.cutoff = 0.3};
    made.fade[0] = 0;
    divide(&made, 3);
    nf_cutout *cutout = cut(&made);
    assert_near(total_area(nf_cutout_triangles(cutout)), 0.7 * SIDE * SIDE, 1e-3);
    assert_near(rim_length(nf_cutout_triangles(cutout)), 2 * 1.7 * SIDE, 1e-3);
    nf_cutout_free(cutout);
}

static void a_face_may_show_one_row_or_one_texel(void **state)
{
    (void)state;
    card made;
    start_card(&made);
    paint_disc(&made, 12);
    divide(&made, 1);
    for (int i = 0; i < 4; i++)
        made.uvs[i][1] = 0.5f;
    nf_cutout *cutout = cut(&made);
    assert_near(total_area(nf_cutout_triangles(cutout)), 24 * SIDE, 2 * SIDE);
    nf_cutout_free(cutout);
    made.material.wrap[0] = NF_WRAP_CLAMP;
    const float columns[] = {0.5f, 0.1f, NAN, INFINITY};
    for (int k = 0; k < 4; k++) {
        for (int i = 0; i < 4; i++)
            made.uvs[i][0] = columns[k];
        cutout = cut(&made);
        assert_int_equal(nf_cutout_triangles(cutout).count, k == 0 ? 2 : 0);
        nf_cutout_free(cutout);
    }
}

static void long_outlines_are_traced_to_the_voxel(void **state)
{
    (void)state;
    uint64_t seed = 5;
    card made;
    start_card(&made);
    for (int i = 0; i < SIDE * SIDE; i++)
        made.texels[i] = i % SIDE < 20 && i / SIDE < 30 && random_int(&seed, 0, 1) ? 255 : 0;
    made.texels[40 * SIDE + 36] = 255;
    made.high[0] = made.high[1] = 30 * SIDE;
    divide(&made, 2);
    nf_cutout_options options = {.voxel = 12};
    nf_cutout *coarse = try_cut(&made, &options, NULL);
    assert_true(nf_cutout_describe(coarse).coarse);
    assert_within(&made, coarse, 0.6 * options.voxel, &seed);
    options.exact = true;
    nf_cutout *exact = try_cut(&made, &options, NULL);
    assert_false(nf_cutout_describe(exact).coarse);
    assert_within(&made, exact, 1, &seed);
    assert_true(10 * nf_cutout_describe(coarse).pieces < nf_cutout_describe(exact).pieces);
    nf_cutout_free(coarse);
    nf_cutout_free(exact);
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    card made;
    nf_error error;
    start_card(&made);
    paint_disc(&made, 20);
    made.high[0] = made.high[1] = 1000 * SIDE;
    divide(&made, 1);
    assert_null(try_cut(&made, &(nf_cutout_options){.exact = true}, &error));
    assert_int_equal(error.status, NF_ERROR_LIMIT);
    made.indices[4] = 4;
    assert_null(try_cut(&made, NULL, &error));
    assert_int_equal(error.status, NF_ERROR_INPUT);
    made.material.size[1] = 0;
    assert_null(try_cut(&made, NULL, &error));
    assert_int_equal(error.status, NF_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cards_are_within_a_texel),
        cmocka_unit_test(a_disc_is_a_few_pieces_that_weld),
        cmocka_unit_test(opaque_triangles_are_untouched),
        cmocka_unit_test(no_sliver_comes_from_beyond_the_card),
        cmocka_unit_test(a_seam_of_a_solid_is_not_cut),
        cmocka_unit_test(vertex_alpha_alone_cuts_along_a_line),
        cmocka_unit_test(a_face_may_show_one_row_or_one_texel),
        cmocka_unit_test(long_outlines_are_traced_to_the_voxel),
        cmocka_unit_test(bad_input_is_refused),
    };
    return RUN_TESTS(tests);
}
