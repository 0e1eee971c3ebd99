// A grid as a scene.
#include "gpu/volume.cl"
#include "render/findings.h"

typedef struct scene {
    nf_volume volume;
    __global const uchar *texels;
} scene;

#define NF_SCENE_INPUTS nf_volume volume, __global const uchar *texels
#define NF_SCENE_OF_INPUTS                                                                         \
    {                                                                                              \
        volume, texels                                                                             \
    }

NF_INLINE float scene_value(scene *from, lanes3 place, nf_purpose purpose)
{
    bool is_beyond;
    return read_volume(&from->volume, from->texels, place, &is_beyond);
}

#define scene_color(from, place, otherwise) (otherwise)

#include "gpu/picture.cl"
