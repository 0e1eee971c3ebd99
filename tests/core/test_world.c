// A world's instances, distances and casts, against its triangles.
#include "oracle.h"
#include "worlds.h"

#include "field/field.h"
#include "world/world.h"

static const double zero[3] = {0};

static int make_worlds(void **state)
{
    static nf_world *worlds[2];
    for (int distorted = 0; distorted < 2; distorted++)
        worlds[distorted] = scattered_world(7 + distorted, distorted);
    *state = (void *)worlds;
    return 0;
}

static int free_worlds(void **state)
{
    nf_world **worlds = (nf_world **)*state;
    nf_world_free(worlds[0]);
    nf_field_free(nf_world_field(worlds[1]));
    return 0;
}

static nf_world *world_of(void **state, bool distorted)
{
    return ((nf_world **)*state)[distorted];
}

static void distance_is_safe_and_exact_near_undistorted_instances(void **state)
{
    uint64_t seed = 1;
    int near = 0, inside = 0;
    for (int distorted = 0; distorted < 2; distorted++) {
        soup mesh = world_triangles(world_of(state, distorted));
        for (int i = 0; i < 700; i++) {
            double point[3];
            random_point(&seed, i % 10 ? 8 : 100, point);
            double found = nf_world_distance(world_of(state, distorted), point, NULL, NULL);
            double exact = oracle_distance(mesh.corners, mesh.count, point);
            inside += found < 0;
            assert_true(found <= exact + 0.5 * VOXEL);
            if (distorted || found < 0)
                continue;
            assert_true(found >= 0.7 * exact - 6 * VOXEL);
            if (exact < 2 * VOXEL && ++near)
                assert_near(found, exact, 0.5 * VOXEL);
        }
        free(mesh.corners);
    }
    assert_true(near > 5 && inside > 5);
}

static void a_cube_stretched_to_a_wall_keeps_its_distance(void **state)
{
    (void)state;
    nf_world *world = empty_world();
    nf_transform wall = scaled_at(-10, 2, 0.1, zero);
    nf_world_add(world, CUBE, &wall, NULL);
    float gradient[3];
    assert_near(nf_world_distance(world, (double[]){13, 0, 0}, gradient, NULL), 3,
                0.2 * 10 * VOXEL);
    assert_near(gradient[0], 1, 0.01);
    assert_near(nf_world_distance(world, (double[]){0, 5, -4.1}, gradient, NULL), 5, 0.02);
    assert_near(gradient[1], 0.6, 0.01);
    assert_near(gradient[2], -0.8, 0.01);
    assert_near(nf_world_distance(world, (double[]){3, 1, 0.09}, NULL, NULL), -0.01, 0.001);
    nf_world_free(world);
}

static void the_gradient_is_the_rate_of_change(void **state)
{
    enum { COUNT = 600 };
    uint64_t seed = 2;
    int agreeing = 0;
    for (int i = 0; i < COUNT; i++) {
        const nf_world *world = world_of(state, i % 2);
        double point[3], way[3], ahead[3], predicted = 0;
        float gradient[3];
        random_point(&seed, 9, point);
        random_direction(&seed, way);
        double here = nf_world_distance(world, point, gradient, NULL);
        for (int axis = 0; axis < 3; axis++) {
            ahead[axis] = point[axis] + 0.002 * way[axis];
            predicted += gradient[axis] * way[axis];
        }
        agreeing +=
            fabs((nf_world_distance(world, ahead, NULL, NULL) - here) / 0.002 - predicted) < 0.15;
    }
    // The rest straddle a crease, or lie where only the direction of a clearance is kept.
    assert_in_range(agreeing, 0.9 * COUNT, COUNT);
}

static void sampling_and_baking_give_the_same_distances(void **state)
{
    enum { SIDE = 21, COUNT = SIDE * SIDE * SIDE };
    nf_world *world = world_of(state, true);
    nf_layout layout = cube_layout(SIDE, -6, 5);
    nf_bake_options options = options_for(layout);
    nf_grid *grid = nf_bake(nf_world_field(world), &options, NULL);
    static double points[COUNT][3];
    static float sampled[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        cell_centre(&layout, i, points[i]);
    assert_true(nf_sample(nf_world_field(world), (nf_points){points, COUNT, NF_DOUBLE}, sampled,
                          NULL, NULL, NULL));
    for (size_t i = 0; i < COUNT; i++) {
        assert_near(((const float *)nf_grid_texels(grid))[i], sampled[i], 1e-5);
        assert_near(nf_world_distance(world, points[i], NULL, NULL), sampled[i], 1e-4);
    }
    nf_grid_free(grid);
}

static void bounds_and_restrictions_hold_in_their_boxes(void **state)
{
    uint64_t seed = 3;
    nf_arena scratch = {0};
    int decided = 0;
    for (int i = 0; i < 400; i++) {
        nf_world *world = world_of(state, i % 2);
        nf_box box;
        random_point(&seed, 9, box.min);
        for (int axis = 0; axis < 3; axis++)
            box.max[axis] = box.min[axis] + random_between(&seed, 0, i % 5 ? 0.4 : 12);
        nf_interval values;
        assert_true(nf_field_bound(nf_world_field(world), &box, &values, &scratch));
        decided += values.low > 0 || values.high < 0;
        nf_need need = {i % 3 ? INFINITY : 0.5, INFINITY};
        const nf_field *part = nf_field_restrict(nf_world_field(world), &box, need, &scratch);
        for (int k = 0; k < 30; k++) {
            nf_point point;
            for (int axis = 0; axis < 3; axis++)
                point.at[axis] = random_between(&seed, box.min[axis], box.max[axis]);
            float whole = nf_world_distance(world, point.at, NULL, NULL), restricted;
            assert_true(whole >= values.low && whole <= values.high);
            assert_true(nf_field_sample(part, (nf_batch){&point, 1, &restricted, NULL}, &scratch));
            assert_near(fmin(restricted, need.band), fmin(whole, need.band), 1e-4);
        }
    }
    assert_true(decided > 250);
    nf_arena_clear(&scratch);
}

static void rays_meet_what_the_triangles_do(void **state)
{
    enum { COUNT = 600 };
    uint64_t seed = 4;
    static nf_ray rays[COUNT];
    static nf_ray_hit hits[COUNT];
    const nf_world *world = world_of(state, true);
    for (int i = 0; i < COUNT; i++) {
        rays[i] = (nf_ray){.reach = i % 4 ? INFINITY : 20};
        random_direction(&seed, rays[i].direction);
        random_point(&seed, 6, rays[i].origin);
        for (int axis = 0; axis < 3; axis++)
            rays[i].origin[axis] -= 25 * rays[i].direction[axis];
    }
    assert_true(nf_world_cast(world, rays, COUNT, hits, NULL, NULL));
    soup mesh = world_triangles(world);
    int agreeing = 0, met = 0;
    for (int i = 0; i < COUNT; i++) {
        double exact = first_crossing(&mesh, rays[i].origin, rays[i].direction);
        if (hits[i].instance < 0) {
            agreeing += exact > fmin(rays[i].reach, 100);
            continue;
        }
        met++;
        agreeing += fabs(hits[i].distance - exact) < VOXEL;
        assert_true(oracle_distance(mesh.corners, mesh.count, hits[i].point) < VOXEL);
        nf_ray_hit alone;
        assert_true(nf_world_cast(world, &rays[i], 1, &alone, NULL, NULL));
        assert_near(alone.distance, hits[i].distance, VOXEL);
    }
    assert_true(met > COUNT / 5);
    assert_in_range(agreeing, 0.95 * COUNT, COUNT); // The rest graze an edge.
    free(mesh.corners);
}

/// Marches a sphere through the oracle's field until it has sunk in by `depth`.
static double exact_travel(const soup *mesh, const nf_ray *ray, double depth, double most)
{
    double travel = 0;
    for (double room = 1; room > VOXEL / 20 && travel < most; travel += room) {
        double centre[3];
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = ray->origin[axis] + travel * ray->direction[axis];
        room = oracle_distance(mesh->corners, mesh->count, centre) - ray->radius + depth;
    }
    return travel;
}

/// Returns how far from touching the sphere stopped, or 0 if it met nothing.
static double check_sphere(const soup *mesh, const nf_ray *ray, const nf_ray_hit *hit,
                           double tolerance)
{
    double travel = hit->instance < 0 ? ray->reach : hit->distance, centre[3];
    assert_true(exact_travel(mesh, ray, tolerance, travel) >= travel);
    if (hit->instance < 0)
        return 0;
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = ray->origin[axis] + travel * ray->direction[axis];
    double gap = oracle_distance(mesh->corners, mesh->count, centre) - ray->radius;
    assert_near(gap, 0, tolerance);
    assert_near(oracle_distance(mesh->corners, mesh->count, hit->point), 0, tolerance);
    return fabs(gap);
}

/// From within the band to several times the shape's size. The ring has many parts that are almost
/// equally near, and the stretched cube and sheet have long voxels.
static void spheres_stop_at_the_surface(void **state)
{
    (void)state;
    enum { COUNT = 20 };
    uint64_t seed = 5;
    nf_world *world = empty_world();
    int met = 0, loose = 0;
    for (uint64_t round = 0; round < rounds(36); round++) {
        bool distorted = round % 2;
        nf_transform map = random_transform(&seed, 0, distorted);
        int shape = round % 6 < 4 ? TORUS : round % 12 < 6 ? CUBE : SHEET;
        int instance = nf_world_add(world, shape, &map, NULL);
        soup mesh = world_triangles(world);
        nf_ray rays[COUNT];
        nf_ray_hit hits[COUNT];
        for (int i = 0; i < COUNT; i++) {
            rays[i] = (nf_ray){.reach = 20, .radius = VOXEL * pow(1.25, i + 4 * distorted)};
            random_direction(&seed, rays[i].direction);
            random_point(&seed, 1 + rays[i].radius / 2, rays[i].origin);
            for (int axis = 0; axis < 3; axis++)
                rays[i].origin[axis] -= (6 + 2 * rays[i].radius) * rays[i].direction[axis];
        }
        assert_true(nf_world_cast(world, rays, COUNT, hits, NULL, NULL));
        for (int i = 0; i < COUNT; i++) {
            if (i % 4 == 0)
                assert_true(nf_world_cast(world, &rays[i], 1, &hits[i], NULL, NULL));
            met += hits[i].instance >= 0;
            double tolerance = (shape == SHEET ? 2 : 1.2) * VOXEL;
            loose += check_sphere(&mesh, &rays[i], &hits[i], tolerance) >= 0.7 * VOXEL;
        }
        nf_world_remove(world, instance, NULL);
        free(mesh.corners);
    }
    assert_true(met > (int)rounds(36) * COUNT / 3);
    assert_true(loose < 0.1 * met);
    nf_world_free(world);
}

static void a_far_world_keeps_its_precision(void **state)
{
    (void)state;
    nf_world *world = empty_world();
    nf_transform far = scaled_at(-1, 3, 1, (double[]){5e6, 0, -7e6});
    nf_world_add(world, CUBE, &far, NULL);
    assert_near(nf_world_distance(world, (double[]){5e6 + 1.07, 0, -7e6}, NULL, NULL), 0.07, 0.003);
    assert_near(nf_world_distance(world, (double[]){0, 1e30, 0}, NULL, NULL), 1e30, 1e24);
    nf_ray ray = {{5e6 + 3, 0.2, -7e6}, {-5, 0, 0}, INFINITY, 0.1};
    nf_ray_hit hit;
    assert_true(nf_world_cast(world, &ray, 1, &hit, NULL, NULL));
    assert_near(hit.distance, 1.9, 0.003);
    assert_near(hit.point[0], 5e6 + 1, 0.003);
    assert_near(hit.normal[0], 1, 1e-3);
    ray.origin[0] = 5e6;
    assert_true(nf_world_cast(world, &ray, 1, &hit, NULL, NULL));
    assert_true(hit.instance == 0 && hit.distance == 0);
    nf_world_free(world);
}

/// Returns the leaves.
static int check_tree(const nf_tree *tree, int index)
{
    const nf_tree_node *node = &tree->nodes[index];
    if (node->height == 0)
        return 1;
    const nf_tree_node *left = &tree->nodes[node->children[0]];
    const nf_tree_node *right = &tree->nodes[node->children[1]];
    assert_true(abs(left->height - right->height) < 2);
    nf_box both = left->box;
    nf_box_merge(&both, &right->box);
    assert_memory_equal(&both, &node->box, sizeof both);
    return check_tree(tree, node->children[0]) + check_tree(tree, node->children[1]);
}

static void instances_come_move_and_go(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    uint64_t seed = 6;
    nf_world *world = empty_world();
    int nearest;
    assert_true(nf_world_distance(world, zero, NULL, &nearest) > 1e9 && nearest == -1);
    for (int i = 0; i < 4 * COUNT; i++) {
        int number = i < COUNT ? i : random_int(&seed, 0, COUNT - 1);
        nf_transform map = scaled_at(1, 1, 1, (double[]){3 * i, i % 7, 0});
        if (!nf_world_instance(world, number))
            number = nf_world_add(world, CUBE, &map, NULL);
        else if (i % 2)
            assert_true(nf_world_move(world, number, &map, NULL));
        else
            assert_true(nf_world_remove(world, number, NULL));
        float inside = nf_world_distance(world, (double[]){3 * i, i % 7, 0}, NULL, &nearest);
        assert_true(nf_world_instance(world, number) ? inside < 0 && nearest == number
                                                     : inside > 0);
    }
    assert_int_equal(nf_world_instance_end(world), COUNT);
    assert_int_equal(check_tree(&world->tree, world->tree.root), nf_world_instance_count(world));
    for (int i = 0; i < COUNT; i++)
        nf_world_remove(world, i, NULL);
    assert_true(nf_world_distance(world, zero, NULL, NULL) > 1e9);
    nf_world_free(world);
}

static void assert_refused(bool done, const nf_error *error, const char *words)
{
    assert_false(done);
    assert_non_null(strstr(error->message, words));
}

static void refuses_what_makes_no_sense(void **state)
{
    nf_world *world = world_of(state, false);
    nf_error error;
    const struct {
        nf_transform map;
        const char *words;
    } cases[] = {{scaled_at(1, 0, 1, zero), "flattens"},
                 {scaled_at(1, NAN, 1, zero), "finite"},
                 {scaled_at(1e-9, 1e-9, 1e-9, zero), "voxels"},
                 {scaled_at(1, 1, 1, (double[]){2e9, 0, 0}), "origin"}};
    nf_placed_volume before = *nf_world_instance(world, 3);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(nf_world_add(world, 0, &cases[i].map, &error) >= 0, &error, cases[i].words);
        assert_refused(nf_world_move(world, 3, &cases[i].map, &error), &error, cases[i].words);
    }
    assert_memory_equal(&before.transform, &nf_world_instance(world, 3)->transform,
                        sizeof before.transform);
    assert_refused(nf_world_add(world, SHAPES, &NF_IDENTITY, &error) >= 0, &error, "no volume");
    assert_refused(nf_world_remove(world, -1, &error), &error, "no instance");
    soup mesh = shape_triangles(CUBE);
    assert_refused(nf_world_add_volume(world, field_of(&mesh, NF_SIGN_AUTO), &error) >= 0, &error,
                   "sparse");
    free(mesh.corners);
    nf_ray_hit hit;
    assert_refused(nf_world_cast(world, &(nf_ray){.reach = 1}, 1, &hit, NULL, &error), &error,
                   "direction");
    assert_int_equal(nf_world_instance_count(world), SCATTERED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_is_safe_and_exact_near_undistorted_instances),
        cmocka_unit_test(a_cube_stretched_to_a_wall_keeps_its_distance),
        cmocka_unit_test(the_gradient_is_the_rate_of_change),
        cmocka_unit_test(sampling_and_baking_give_the_same_distances),
        cmocka_unit_test(bounds_and_restrictions_hold_in_their_boxes),
        cmocka_unit_test(rays_meet_what_the_triangles_do),
        cmocka_unit_test(spheres_stop_at_the_surface),
        cmocka_unit_test(a_far_world_keeps_its_precision),
        cmocka_unit_test(instances_come_move_and_go),
        cmocka_unit_test(refuses_what_makes_no_sense),
    };
    return nf_instruction_set(NULL) ? cmocka_run_group_tests(tests, make_worlds, free_worlds)
                                    : SKIPPED;
}
