// The truth for shadows: traces a level's triangles with Embree, on one thread and off the clock.
// The task is `RAYS SUN_X SUN_Y SUN_Z MESHES INSTANCES`. RAYS holds an origin and a direction for
// each pixel; MESHES the first triangle, the count and 0 for each mesh; INSTANCES the rows of a 3 x
// 4 matrix, then the mesh, 0 and 0. The output is a `sight` for each pixel.
#include "driver.h"

#include <embree4/rtcore.h>

#include <math.h>
#include <stdlib.h>

/// A shadow ray starts this many metres off its surface.
#define LIFT 1e-3f

typedef struct sight {
    float position[3]; ///< NaN for the sky.
    float normal[3];   ///< Of length 1, and facing the eye.
    float light, instance;
} sight;

typedef struct instance {
    float rows[3][4];
    float mesh, unused[2];
} instance;

static RTCScene make_mesh(RTCDevice device, const bench_job *job, const uint32_t range[3])
{
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, job->vertices, 0,
                               12, job->vertex_count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, job->indices,
                               (size_t)12 * range[0], 12, range[1]);
    rtcCommitGeometry(mesh);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

static RTCScene make_level(RTCDevice device, const bench_job *job, const char *ranges_path,
                           const instance *instances, size_t count)
{
    size_t mesh_count;
    uint32_t *ranges = bench_read_triples(ranges_path, &mesh_count);
    RTCScene level = rtcNewScene(device);
    rtcSetSceneFlags(level, RTC_SCENE_FLAG_ROBUST);
    for (size_t mesh = 0; mesh < mesh_count; mesh++) {
        RTCScene scene = make_mesh(device, job, ranges + 3 * mesh);
        for (size_t i = 0; i < count; i++) {
            if ((size_t)instances[i].mesh != mesh)
                continue;
            RTCGeometry placed = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
            rtcSetGeometryInstancedScene(placed, scene);
            rtcSetGeometryTransform(placed, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, instances[i].rows);
            rtcCommitGeometry(placed);
            rtcAttachGeometryByID(level, placed, (unsigned)i);
            rtcReleaseGeometry(placed);
        }
        rtcReleaseScene(scene);
    }
    rtcCommitScene(level);
    if (rtcGetDeviceError(device) != RTC_ERROR_NONE)
        bench_fail("Embree could not build the level");
    free(ranges);
    return level;
}

static struct RTCRay ray_along(const float from[3], const float way[3])
{
    return (struct RTCRay){from[0],         from[1],         from[2],          .dir_x = way[0],
                           .dir_y = way[1], .dir_z = way[2], .tfar = INFINITY, .mask = ~0U};
}

/// Embree's normal is in the mesh's space, and the matrix's cofactors take it to the level's.
static void find_normal(const instance *placed, const struct RTCHit *hit, const float way[3],
                        float normal[3])
{
    const float own[3] = {hit->Ng_x, hit->Ng_y, hit->Ng_z};
    float squared = 0, along = 0;
    for (int row = 0; row < 3; row++) {
        const float *a = placed->rows[(row + 1) % 3], *b = placed->rows[(row + 2) % 3];
        normal[row] = 0;
        for (int k = 0; k < 3; k++)
            normal[row] +=
                own[k] * (a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);
        squared += normal[row] * normal[row];
        along += normal[row] * way[row];
    }
    for (int axis = 0; axis < 3; axis++)
        normal[axis] /= copysignf(sqrtf(squared), -along);
}

static sight look(RTCScene level, const instance *instances, const float *ray, const float sun[3])
{
    struct RTCRayHit cast = {ray_along(ray, ray + 3), .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    rtcIntersect1(level, &cast, NULL);
    if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return (sight){{NAN, NAN, NAN}, .light = 1, .instance = -1};
    sight seen = {.instance = (float)cast.hit.instID[0]};
    find_normal(&instances[cast.hit.instID[0]], &cast.hit, ray + 3, seen.normal);
    float start[3];
    for (int axis = 0; axis < 3; axis++) {
        seen.position[axis] = ray[axis] + cast.ray.tfar * ray[3 + axis];
        start[axis] = seen.position[axis] + LIFT * seen.normal[axis];
    }
    struct RTCRay shadow = ray_along(start, sun);
    rtcOccluded1(level, &shadow, NULL);
    seen.light = shadow.tfar > 0 ? 1 : 0;
    return seen;
}

int main(int argc, char **argv)
{
    (void)argc;
    bench_job job = bench_start(argv);
    size_t ray_triples, instance_triples;
    float *rays = bench_read_triples(bench_take_text(&job), &ray_triples), sun[3];
    for (int axis = 0; axis < 3; axis++)
        sun[axis] = (float)bench_take_number(&job);
    const char *meshes = bench_take_text(&job);
    instance *instances = bench_read_triples(bench_take_text(&job), &instance_triples);
    RTCDevice device = rtcNewDevice(NULL);
    if (!device)
        bench_fail("Embree could not start");
    RTCScene level = make_level(device, &job, meshes, instances, instance_triples / 5);

    size_t count = ray_triples / 2;
    sight *sights = bench_allocate(count * sizeof *sights);
    for (size_t i = 0; i < count; i++)
        sights[i] = look(level, instances, rays + 6 * i, sun);
    bench_write(job.output, sights, count * sizeof *sights);
    rtcReleaseScene(level);
    rtcReleaseDevice(device);
    free(sights);
    free(instances);
    free(rays);
    free(job.vertices);
    free(job.indices);
    return 0;
}
