/// A whole level: a sparse volume for each distinct mesh, and instances that place them.
///
/// Any number of threads may query a world at once. The calls that take it without `const` change
/// it, and must not run while it is in use.
#ifndef NEARFIELD_WORLD_H
#define NEARFIELD_WORLD_H

#include <nearfield/field.h>

#define NF_MAX_VOLUMES (1 << 20)
#define NF_MAX_INSTANCES (1 << 24)

/// Instances, rays and the centres of clipmaps stay within this of the origin.
#define NF_MAX_WORLD_EXTENT 1e9

/// The least that an instance may scale its volume's voxels to.
#define NF_LEAST_WORLD_VOXEL 1e-8

/// How many times more an instance may be scaled in one direction than in another.
#define NF_MAX_STRETCH 1e6

typedef struct nf_world nf_world;

typedef struct nf_placed_volume {
    int volume;
    /// From the volume's space to the world's. It may rotate, mirror, shear and scale each axis.
    nf_transform transform;
} nf_placed_volume;

/// An empty world, or NULL on failure. `host` may be NULL.
NF_API nf_world *nf_world_create(const nf_host *host, nf_error *error);

/// Accepts NULL.
NF_API void nf_world_free(nf_world *world);

/// The same object as a field: free one or the other. Its distance is the least of its instances',
/// and stays at or below the true one however they are stretched. Its bounds are the box around
/// them.
NF_API nf_field *nf_world_field(nf_world *world);

/// The same object as a world, or NULL if the field is of another kind.
NF_API nf_world *nf_field_world(const nf_field *field);

/// Takes over a sparse volume, and frees it even on failure. Returns its number, counted from 0,
/// or -1.
NF_API int nf_world_add_volume(nf_world *world, nf_field *volume, nf_error *error);

NF_API int nf_world_volume_count(const nf_world *world);

/// Owned by the world. NULL if there is no such volume.
NF_API const nf_field *nf_world_volume(const nf_world *world, int volume);

/// Returns the new instance's number, or -1. It keeps that number until it is removed, and a later
/// instance may then get it. Until one is removed, they count up from 0.
NF_API int nf_world_add(nf_world *world, int volume, const nf_transform *transform,
                        nf_error *error);

/// Neither allocates. After a failure the world is as it was.
NF_API bool nf_world_move(nf_world *world, int instance, const nf_transform *transform,
                          nf_error *error);
NF_API bool nf_world_remove(nf_world *world, int instance, nf_error *error);

NF_API int nf_world_instance_count(const nf_world *world);

/// Every instance's number is below this.
NF_API int nf_world_instance_end(const nf_world *world);

/// NULL if no instance has that number. Valid until the world changes.
NF_API const nf_placed_volume *nf_world_instance(const nf_world *world, int instance);

/// The distance at one point, which must be finite: what nf_sample gives, to rounding, without
/// its set-up. It never allocates. Unless they are NULL, `gradient` gets three floats, and
/// `instance` the nearest one's number, or -1 if there is none within NF_MAX_WORLD_EXTENT.
NF_API float nf_world_distance(const nf_world *world, const double point[3], float *gradient,
                               int *instance);

typedef struct nf_ray {
    double origin[3];
    double direction[3]; ///< Of any length but 0.
    double reach;        ///< The furthest that it goes. May be INFINITY.
    double radius;       ///< Above 0, a sphere is swept along the ray.
} nf_ray;

typedef struct nf_ray_hit {
    int instance;    ///< -1 for a miss, and then the rest is 0.
    float distance;  ///< How far the ray or the sphere's centre went. 0 if it started in contact.
    double point[3]; ///< Where it touched the surface.
    float normal[3]; ///< Of length 1, out of the surface.
} nf_ray_hit;

/// Finds what each ray meets first. A sphere that is wider than a volume's band is placed less
/// exactly: see docs/shadows.md. Rays that follow each other and run side by side are quicker. Up
/// to NF_FEW_RAYS are cast on the calling thread, and never allocate. `host` may be NULL.
NF_API bool nf_world_cast(const nf_world *world, const nf_ray *rays, size_t count, nf_ray_hit *hits,
                          const nf_host *host, nf_error *error);

#define NF_FEW_RAYS 256

#endif
