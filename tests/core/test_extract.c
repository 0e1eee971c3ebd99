// Triangles, contours and voxels through the API, and under the host's control.
#include "graph_support.h"

/// A coloured ball, cut flat by the box that it is compiled with. In 2D, a disc.
static nf_field *make_ball(int dimension)
{
    nf_graph *graph = new_graph();
    nf_node point = nf_graph_point(graph, dimension);
    nf_node distance = OP2(SUBTRACT, OP1(LENGTH, point), NUMBER(1.1));
    return compile(graph, nf_graph_join(graph, (nf_node[]){VECTOR(1, 0.2, 0), distance}, 2));
}

static nf_extract_options options_at(int resolution, nf_host host)
{
    nf_extract_options options = nf_extract_defaults();
    options.grid.resolution = resolution;
    options.grid.has_bounds = true;
    options.grid.bounds = (nf_box){{-1, -1, -1}, {1, 1, 1}};
    options.grid.host = host;
    return options;
}

static void repeats_stand_on_their_originals_with_other_normals(void **state)
{
    (void)state;
    nf_field *field = make_ball(3);
    nf_extract_options options = options_at(40, (nf_host){0});
    options.offset = 0.25;
    nf_isosurface *surface = nf_extract_surface(field, &options, NULL);
    assert_true(surface && surface->is_capped && surface->vertex_count > surface->original_count);
    assert_int_equal(surface->triangle_count, 2 * surface->original_count - 4); // Euler's formula.
    for (size_t i = 0; i < surface->vertex_count; i++) {
        const float *at = surface->positions + 3 * i, *normal = surface->normals + 3 * i;
        assert_near(hypotf(normal[0], hypotf(normal[1], normal[2])), 1, 1e-6);
        assert_true(at[0] * normal[0] + at[1] * normal[1] + at[2] * normal[2] > 0.9);
        assert_memory_equal(surface->colors + 4 * i, ((uint8_t[]){255, 51, 0, 255}), 4);
        if (i < surface->original_count)
            continue;
        size_t original = surface->originals[i - surface->original_count];
        assert_memory_equal(at, surface->positions + 3 * original, 3 * sizeof *at);
        assert_memory_not_equal(normal, surface->normals + 3 * original, 3 * sizeof *normal);
    }
    nf_isosurface_free(surface);

    options.offset = -2;
    surface = nf_extract_surface(field, &options, NULL);
    assert_true(surface && surface->triangle_count == 0 && surface->vertex_count == 0);
    nf_isosurface_free(surface);
    nf_field_free(field);
}

static void a_contour_has_its_inside_on_the_left(void **state)
{
    (void)state;
    nf_field *field = make_ball(2);
    nf_extract_options options = nf_extract_defaults();
    options.offset = -0.6;
    nf_isolines *lines = nf_extract_contour(field, &options, NULL);
    assert_true(lines && lines->loop_count == 1 && lines->ends[0] == lines->point_count);
    double area = 0;
    for (size_t i = 0; i < lines->point_count; i++) {
        const double *from = lines->points + 2 * i;
        const double *to = lines->points + 2 * ((i + 1) % lines->point_count);
        area += (from[0] * to[1] - from[1] * to[0]) / 2;
    }
    assert_near(area, acos(-1) / 4, 2e-4);
    nf_isolines_free(lines);
    nf_field_free(field);
}

static void any_window_of_voxels_can_be_read(void **state)
{
    (void)state;
    enum { SIDE = 70, WIDTH = 45, HEIGHT = 11, DEPTH = 9 };
    nf_field *field = make_ball(3);
    nf_extract_options options = options_at(SIDE, (nf_host){0});
    nf_voxels *voxels = nf_extract_voxels(field, &options, NULL);
    uint8_t mask[WIDTH * HEIGHT * DEPTH], colors[sizeof mask][4];
    const int first[3] = {25, 3, 27}, size[3] = {WIDTH, HEIGHT, DEPTH};
    assert_true(nf_voxels_read(voxels, first, size, mask, *colors, NULL, NULL));
    for (int i = 0; i < (int)sizeof mask; i++) {
        const int at[3] = {i % WIDTH, i / WIDTH % HEIGHT, i / WIDTH / HEIGHT};
        double squared = 0;
        for (int axis = 0; axis < 3; axis++)
            squared += pow((first[axis] + at[axis] + 0.5) * 2 / SIDE - 1, 2);
        assert_int_equal(mask[i], squared < 1.21);
        assert_int_equal(colors[i][1] + colors[i][3], mask[i] * (51 + 255));
    }
    nf_error error;
    assert_false(nf_voxels_read(voxels, (int[]){26, 0, 0}, size, mask, NULL, NULL, &error));
    assert_int_equal(error.status, NF_ERROR_ARGUMENT);
    nf_voxels_free(voxels);
    nf_field_free(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_stand_on_their_originals_with_other_normals),
        cmocka_unit_test(a_contour_has_its_inside_on_the_left),
        cmocka_unit_test(any_window_of_voxels_can_be_read),
    };
    return RUN_TESTS(tests);
}
