// Rays and sphere casts.
#include "base/error.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "world/world.h"

typedef struct casting {
    const nf_world *world;
    const nf_ray *rays;
    size_t count;
    nf_ray_hit *hits;
} casting;

static bool check_ray(const nf_ray *ray, size_t index, nf_error *error)
{
    const double *way = ray->direction;
    if (!nf_within_world(ray->origin))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "ray %zu must start within %g of the origin",
                       index, NF_MAX_WORLD_EXTENT);
    if (!nf_is_divisor(nf_dot(NF_POINT(way), NF_POINT(way))))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "ray %zu has the direction (%g, %g, %g); it must be finite and not 0", index,
                       way[0], way[1], way[2]);
    if (!(ray->reach >= 0 && ray->radius >= 0 && ray->radius <= NF_MAX_WORLD_EXTENT))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "ray %zu has a reach of %g and a radius of %g; neither may be negative, and "
                       "the radius is at most %g",
                       index, ray->reach, ray->radius, NF_MAX_WORLD_EXTENT);
    return true;
}

static bool cast_run(const casting *work, size_t first, nf_error *error)
{
    size_t count = nf_min_size(NF_FEW_RAYS, work->count - first);
    for (size_t i = first; i < first + count; i++)
        if (!check_ray(&work->rays[i], i, error))
            return false;
    // Fewer lanes are quicker for one ray. A sphere's search uses them all.
    nf_isa isa = work->count == 1 && work->rays->radius == 0 ? NF_ISA_BASELINE : work->world->isa;
    NF_PICK(isa, nf_cast_rays)(work->world, work->rays + first, count, work->hits + first);
    return true;
}

static bool cast_item(void *data, size_t index, nf_arena *scratch)
{
    return cast_run(data, index * NF_FEW_RAYS, scratch->error);
}

bool nf_world_cast(const nf_world *world, const nf_ray *rays, size_t count, nf_ray_hit *hits,
                   const nf_host *host, nf_error *error)
{
    if (count == 0)
        return true;
    if (!world || !rays || !hits)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the world, rays and hits must not be NULL");
    casting work = {world, rays, count, hits};
    if (count <= NF_FEW_RAYS)
        return cast_run(&work, 0, error);
    return nf_parallel_for(nf_host_or_default(host), NF_WHOLE_JOB, nf_groups(count, NF_FEW_RAYS),
                           cast_item, &work, error);
}
