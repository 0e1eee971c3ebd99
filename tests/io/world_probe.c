// The C API's answers, for tests/python/test_world_export.py to hold the exported shaders to.
//
//     world_probe WORLD.nfw < surfaces > answers
//
// A surface is six floats, a place and a normal, and its answer is the floats of an `answer`.
#include <nearfield/nearfield.h>

#include <stdio.h>

typedef struct answer {
    float distance, gradient[3];
    float ray, sphere, instance, normal[3];
    float hard, soft, lamp, openness;
} answer;

static bool cast(const nf_world *world, const double from[3], const float way[3], answer *found)
{
    nf_ray rays[2];
    nf_ray_hit hits[2];
    for (int i = 0; i < 2; i++)
        rays[i] = (nf_ray){{from[0], from[1], from[2]}, {way[0], way[1], way[2]}, 50, 0.15 * i};
    if (!nf_world_cast(world, rays, 2, hits, NULL, NULL))
        return false;
    found->ray = hits[0].instance < 0 ? 50 : hits[0].distance;
    found->sphere = hits[1].instance < 0 ? 50 : hits[1].distance;
    found->instance = (float)hits[0].instance;
    for (int axis = 0; axis < 3; axis++)
        found->normal[axis] = hits[0].normal[axis];
    return true;
}

static bool shade(const nf_world *world, const float surface[6], answer *found)
{
    nf_receivers pixel = {1, 1, surface, .normals = surface + 3};
    const nf_shadow_options lights[] = {{NF_LIGHT_SUN, {0.48, 0.6, 0.64}, 0, .reach = 1000},
                                        {NF_LIGHT_SUN, {0.48, 0.6, 0.64}, 5, .reach = 1000},
                                        {NF_LIGHT_LAMP, {1, 4, -2}, 0.5, .occlusion_reach = 0.7}};
    float *shares[] = {&found->hard, &found->soft, &found->lamp};
    for (int i = 0; i < 3; i++)
        if (!nf_world_shadows(world, &pixel, &lights[i],
                              &(nf_shadow_results){shares[i], &found->openness, NULL}, NULL))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    nf_field *field = argc == 2 ? nf_load(argv[1], NULL, NULL) : NULL;
    const nf_world *world = nf_field_world(field);
    bool done = world != NULL;
    float surface[6];
    while (done && fread(surface, sizeof surface, 1, stdin) == 1) {
        double above[3];
        for (int axis = 0; axis < 3; axis++)
            above[axis] = surface[axis] + 0.2f * surface[3 + axis];
        answer found;
        found.distance = nf_world_distance(world, above, found.gradient, NULL);
        done = cast(world, above, surface + 3, &found) && shade(world, surface, &found) &&
               fwrite(&found, sizeof found, 1, stdout) == 1;
    }
    nf_field_free(field);
    return done ? 0 : 1;
}
