// Shadows and occlusion, against rays traced to triangles.
#include "worlds.h"

enum { WIDTH = 53, HEIGHT = 37, PIXELS = WIDTH * HEIGHT, TILES = 4 * 3 };

/// What a camera sees from straight above the origin, with -z at the top of the picture.
typedef struct scene {
    nf_world *world;
    soup mesh;
    float positions[PIXELS][3], depths[PIXELS], normals[PIXELS][3];
} scene;

typedef struct picture {
    float light[PIXELS], openness[PIXELS];
    uint32_t counts[TILES];
} picture;

static const double eye[3] = {0, 30, 0};
static const double nearest = 1, furthest = 100, tangent = 0.4;

static void add_ground(nf_world *world, double top)
{
    nf_transform ground = scaled_at(11, 1, 11, (double[]){0, top - 1, 0});
    nf_world_add(world, CUBE, &ground, NULL);
}

static scene *make_scene(void)
{
    static scene made;
    made.world = scattered_world(5, true);
    add_ground(made.world, -9);
    made.mesh = world_triangles(made.world);
    for (int i = 0; i < PIXELS; i++) {
        int row = i / WIDTH;
        double way[3] = {tangent * ((2.0 * (i % WIDTH) + 1) / WIDTH - 1), -1,
                         tangent * ((2.0 * row + 1) / HEIGHT - 1)};
        double travel = first_crossing(&made.mesh, eye, way);
        nf_ray ray = {{eye[0], eye[1], eye[2]}, {way[0], way[1], way[2]}, INFINITY, 0};
        nf_ray_hit hit;
        nf_world_cast(made.world, &ray, 1, &hit, NULL, NULL);
        for (int axis = 0; axis < 3; axis++) {
            made.positions[i][axis] = (float)(eye[axis] + travel * way[axis]);
            made.normals[i][axis] = 3 * hit.normal[axis];
        }
        made.depths[i] = (float)fmin((1 - nearest / travel) * furthest / (furthest - nearest), 1);
    }
    return &made;
}

static nf_receivers receivers_of(const scene *made)
{
    return (nf_receivers){WIDTH, HEIGHT, made->positions[0], .normals = made->normals[0]};
}

static nf_shadow_options light_at(nf_light_kind kind, double x, double y, double z, double size)
{
    return (nf_shadow_options){kind, {x, y, z}, size, .reach = INFINITY, .host = test_host};
}

static void shade(const nf_world *world, nf_receivers receivers, nf_shadow_options options,
                  picture *into)
{
    nf_shadow_results results = {into->light, into->openness, into->counts};
    assert_true(nf_world_shadows(world, &receivers, &options, &results, NULL));
}

static void hard_shadows_are_those_of_the_triangles(void **state)
{
    const scene *made = *state;
    static picture found;
    for (int is_lamp = 0; is_lamp < 2; is_lamp++) {
        nf_shadow_options options =
            is_lamp ? light_at(NF_LIGHT_LAMP, 1, -3, 2, 0) : light_at(NF_LIGHT_SUN, 2, 5, -1, 0);
        shade(made->world, receivers_of(made), options, &found);
        int seen = 0, wrong = 0, dark = 0;
        for (int i = 0; i < PIXELS; i++) {
            double from[3], way[3];
            if (made->depths[i] >= 1) {
                assert_true(found.light[i] == 1 && found.openness[i] == 1);
                continue;
            }
            for (int axis = 0; axis < 3; axis++) {
                from[axis] = made->positions[i][axis] + 1e-4 * made->normals[i][axis];
                way[axis] = options.light[axis] - (is_lamp ? from[axis] : 0);
            }
            bool is_dark = first_crossing(&made->mesh, from, way) < (is_lamp ? 1 : INFINITY);
            seen++;
            dark += is_dark;
            wrong += found.light[i] != (float)!is_dark;
        }
        assert_true(dark > seen / 20 && dark < seen / 2);
        assert_in_range(wrong, 0, 0.015 * seen);
    }
}

static void culling_and_threads_change_nothing(void **state)
{
    const scene *made = *state;
    static picture culled, plain;
    const nf_shadow_options cases[] = {
        light_at(NF_LIGHT_SUN, 0, 1, 0, 0), light_at(NF_LIGHT_SUN, -3, 1, 2, 3),
        light_at(NF_LIGHT_SUN, 1, 2, 0, 25), light_at(NF_LIGHT_LAMP, 1, -3, 2, 1.5)};
    for (int i = 0; i < 4; i++) {
        nf_shadow_options options = cases[i];
        options.occlusion_reach = i;
        options.host.threads = 1;
        shade(made->world, receivers_of(made), options, &culled);
        options.no_culling = true;
        options.host.threads = 3;
        shade(made->world, receivers_of(made), options, &plain);
        assert_memory_equal(culled.light, plain.light, sizeof plain.light);
        assert_memory_equal(culled.openness, plain.openness, sizeof plain.openness);
        assert_int_equal(plain.counts[5], SCATTERED + 1);
        assert_in_range(culled.counts[0], 1, i == 0 ? SCATTERED / 4 : SCATTERED + 1);
    }
}

/// The inverse of the camera's matrix, for depths from 0 to 1.
static nf_receivers depth_receivers(const float *depths)
{
    double fall = (furthest - nearest) / (furthest * nearest);
    return (nf_receivers){WIDTH, HEIGHT, .depths = depths,
                          .unproject = {{tangent, 0, 0, 0},
                                        {0, 0, -fall * eye[1], eye[1] / nearest - 1},
                                        {0, -tangent, 0, 0},
                                        {0, 0, -fall, 1 / nearest}}};
}

static int count_differences(const picture *a, const picture *b)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += fabsf(a->light[i] - b->light[i]) > 0.02f;
    return count;
}

static void every_kind_of_buffer_gives_the_same_light(void **state)
{
    const scene *made = *state;
    static picture expected, found;
    nf_shadow_options sun = light_at(NF_LIGHT_SUN, 2, 5, -1, 3);
    shade(made->world, receivers_of(made), sun, &expected);
    nf_receivers receivers = {WIDTH, HEIGHT, made->positions[0], .eye = {0, eye[1], 0}};
    shade(made->world, receivers, sun, &found);
    assert_in_range(count_differences(&expected, &found), 0, PIXELS / 25); // At narrow shapes.

    expected = found;
    shade(made->world, depth_receivers(made->depths), sun, &found);
    assert_in_range(count_differences(&expected, &found), 0, 3);

    // The same camera, with depth reversed and from -1 to 1, and y the other way.
    static float reversed[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        reversed[i] = 1 - made->depths[i];
    receivers = depth_receivers(reversed);
    receivers.reversed_depth = receivers.signed_depth = receivers.y_rises = true;
    for (int row = 0; row < 4; row++) {
        receivers.unproject[row][1] *= -1;
        receivers.unproject[row][3] += receivers.unproject[row][2] / 2;
        receivers.unproject[row][2] /= -2;
    }
    shade(made->world, receivers, sun, &found);
    assert_in_range(count_differences(&expected, &found), 0, 3);
}

/// Shades level ground along the line x = 0, from z = `from` to `to`.
static void shade_line(const nf_world *world, double from, double to, nf_shadow_options options,
                       picture *into)
{
    static float positions[PIXELS][3], normals[PIXELS][3];
    for (int i = 0; i < PIXELS; i++) {
        positions[i][2] = (float)(from + (to - from) * i / (PIXELS - 1));
        normals[i][1] = 1;
    }
    shade(world, (nf_receivers){WIDTH, HEIGHT, positions[0], .normals = normals[0]}, options, into);
}

static void no_light_passes_a_thin_wall(void **state)
{
    (void)state;
    static picture found;
    uint64_t seed = 1;
    nf_world *world = empty_world();
    add_ground(world, 0);
    int wall = nf_world_add(world, SHEET, &NF_IDENTITY, NULL);
    for (int i = 0; i < 24; i++) {
        double depth = i % 3 ? 3 : 0.05;
        nf_transform map = scaled_at(i % 2 ? 9 : -6, 3, depth, (double[]){0, 2.9, -0.013 * depth});
        assert_true(nf_world_move(world, wall, &map, NULL));
        nf_shadow_options sun = light_at(NF_LIGHT_SUN, random_between(&seed, -1, 1),
                                         random_between(&seed, 0.05, 1), -1, i % 4 * 6);
        shade_line(world, 1e-4, 4, sun, &found);
        for (int pixel = 0; pixel < PIXELS; pixel++)
            assert_near(found.light[pixel], 0, 0);
        sun.size = 0;
        shade_line(world, -0.4, -4, sun, &found);
        for (int pixel = 0; pixel < PIXELS; pixel++)
            assert_near(found.light[pixel], 1, 0);
    }
    nf_world_free(world);
}

/// As thin as `pack` makes sheets.
static nf_field *bake_sheets(const soup *mesh)
{
    nf_field *source = nf_mesh_create(triangles_of(mesh),
                                      &(nf_mesh_options){NF_SIGN_SHELL, 1.12 * VOXEL, {0}}, NULL);
    nf_bake_options options = nf_bake_defaults();
    options.voxel = VOXEL;
    nf_field *volume = nf_bake_bricks(source, &options, NULL);
    nf_field_free(source);
    return volume;
}

/// A closed room as one mesh, turned so that its walls cut through the voxels at any angle. With no
/// thickness, they are sheets.
static nf_world *turned_room(double thickness, uint64_t *seed, soup *mesh)
{
    add_box(mesh, (nf_box){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}});
    flip_triangles(mesh, 0);
    double outer = 0.5 + thickness;
    if (thickness > 0)
        add_box(mesh, (nf_box){{-outer, -outer, -outer}, {outer, outer, outer}});
    turn_triangles(mesh, 0, seed);
    nf_world *world = nf_world_create(NULL, NULL);
    nf_world_add_volume(world, thickness > 0 ? bake_triangles(mesh) : bake_sheets(mesh), NULL);
    assert_int_equal(nf_world_add(world, 0, &NF_IDENTITY, NULL), 0);
    return world;
}

static void no_light_enters_a_closed_room(void **state)
{
    (void)state;
    static float positions[PIXELS][3], normals[PIXELS][3];
    static picture found;
    const double voxels[] = {0.1, 0.9, 1.11, 1.3, 0};
    uint64_t seed = 2;
    for (int room = 0; room < 5; room++) {
        soup mesh = {0};
        nf_world *world = turned_room(voxels[room] * VOXEL, &seed, &mesh);
        for (int i = 0; i < PIXELS; i++) {
            double way[3];
            random_direction(&seed, way);
            double travel = first_crossing(&mesh, (double[]){0, 0, 0}, way);
            for (int axis = 0; axis < 3; axis++) {
                positions[i][axis] = (float)(travel * way[axis]);
                normals[i][axis] = (float)-way[axis];
            }
        }
        for (int turn = 0; turn < 6; turn++) {
            nf_shadow_options sun = light_at(NF_LIGHT_SUN, 0, 0, 0, turn % 2 * 20);
            random_direction(&seed, sun.light);
            shade(world, (nf_receivers){WIDTH, HEIGHT, positions[0], .normals = normals[0]}, sun,
                  &found);
            for (int i = 0; i < PIXELS; i++)
                assert_near(found.light[i], 0, 0);
        }
        nf_world_free(world);
        free(mesh.corners);
    }
}

static void a_leaf_does_not_shade_itself(void **state)
{
    (void)state;
    static picture found;
    nf_world *world = empty_world();
    nf_transform level = scaled_at(1, 1, 1, (double[]){0, 0.008, 0});
    turn_transform(&level, 0, acos(-1) / 2);
    nf_world_add(world, SHEET, &level, NULL);
    shade_line(world, -0.9, 0.9, light_at(NF_LIGHT_SUN, 1, 0.4, 0, 2), &found);
    for (int i = 0; i < PIXELS; i++)
        assert_true(found.light[i] == 1 && found.openness[i] == 1);
    nf_world_free(world);
}

static void a_penumbra_is_as_wide_as_the_sun_looks(void **state)
{
    (void)state;
    static picture found;
    nf_world *world = empty_world();
    nf_transform roof = scaled_at(1, 1, 1, (double[]){0, 9, -1});
    nf_world_add(world, CUBE, &roof, NULL);
    nf_shadow_options sun = light_at(NF_LIGHT_SUN, 0, 1, 0, 4);
    double width = 10 * tan(4 * acos(-1) / 180);
    shade_line(world, -width, 2 * width, sun, &found);
    assert_near(found.light[PIXELS / 3], 0, 0);
    assert_near(found.light[PIXELS / 2], 0.5, 0.05);
    assert_near(found.light[2 * PIXELS / 3], 1, 0.01);
    sun.reach = 7;
    shade_line(world, -width, 2 * width, sun, &found);
    assert_near(found.light[0], 1, 0);
    nf_world_free(world);
}

static void a_wall_hides_the_sky_within_reach(void **state)
{
    (void)state;
    static picture found;
    nf_world *world = empty_world();
    add_ground(world, 0);
    nf_transform wall = scaled_at(5, 3, 0.1, (double[]){0, 3, -0.1});
    nf_world_add(world, CUBE, &wall, NULL);
    shade_line(world, 0.02, 2, light_at(NF_LIGHT_SUN, 0, 1, 0, 2), &found);
    assert_in_range(100 * found.openness[0], 20, 50);
    for (int i = 50; i < PIXELS; i += 50)
        assert_true(found.openness[i] >= found.openness[i - 50]);
    assert_near(found.openness[PIXELS / 2], 1, 0);
    nf_world_free(world);
}

static void refuses_what_makes_no_sense(void **state)
{
    const scene *made = *state;
    nf_shadow_results none = {0};
    const nf_receivers good = receivers_of(made);
    const nf_receivers buffers[] = {{WIDTH, HEIGHT, .depths = made->depths},
                                    {WIDTH, HEIGHT, .normals = made->depths},
                                    {0, HEIGHT, .positions = made->depths}};
    const nf_shadow_options lights[] = {light_at(NF_LIGHT_SUN, 0, 0, 0, 1),
                                        light_at(NF_LIGHT_SUN, 0, 1, 0, 26),
                                        light_at(NF_LIGHT_LAMP, NAN, 0, 0, 1)};
    for (int i = 0; i < 3; i++) {
        assert_false(nf_world_shadows(made->world, &buffers[i], NULL, &none, NULL));
        assert_false(nf_world_shadows(made->world, &good, &lights[i], &none, NULL));
    }
    assert_true(nf_world_shadows(made->world, &good, NULL, &none, NULL));
}

int main(void)
{
    if (!nf_instruction_set(NULL))
        return SKIPPED;
    scene *made = make_scene();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(hard_shadows_are_those_of_the_triangles, made),
        cmocka_unit_test_prestate(culling_and_threads_change_nothing, made),
        cmocka_unit_test_prestate(every_kind_of_buffer_gives_the_same_light, made),
        cmocka_unit_test(no_light_passes_a_thin_wall),
        cmocka_unit_test(no_light_enters_a_closed_room),
        cmocka_unit_test(a_leaf_does_not_shade_itself),
        cmocka_unit_test(a_penumbra_is_as_wide_as_the_sun_looks),
        cmocka_unit_test(a_wall_hides_the_sky_within_reach),
        cmocka_unit_test_prestate(refuses_what_makes_no_sense, made),
    };
    int status = RUN_TESTS(tests);
    nf_world_free(made->world);
    free(made->mesh.corners);
    return status;
}
