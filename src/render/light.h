// Mixing light and turning it into pixels, for kernels. Compiles as C and as OpenCL C.
#ifndef NF_RENDER_LIGHT_H
#define NF_RENDER_LIGHT_H

#include "base/lanes.h"
#include "portable/prelude.h"

#ifndef __OPENCL_VERSION__
#include "render/picture.h"
#endif

/// An nf_light for each lane.
typedef struct light_lanes {
    lanes3 color;
    lanes alpha;
} light_lanes;

#ifndef __OPENCL_VERSION__
NF_INLINE light_lanes light_splat(nf_light light)
{
    return (light_lanes){lanes3_splat(light.parts[0], light.parts[1], light.parts[2]),
                         lanes_splat(light.parts[3])};
}
#endif

NF_INLINE light_lanes light_scale(light_lanes a, lanes factor)
{
    return (light_lanes){lanes3_scale(a.color, factor), a.alpha * factor};
}

NF_INLINE light_lanes light_add(light_lanes a, light_lanes b)
{
    return (light_lanes){lanes3_add(a.color, b.color), a.alpha + b.alpha};
}

NF_INLINE light_lanes light_over(light_lanes above, light_lanes below)
{
    return light_add(above, light_scale(below, 1 - above.alpha));
}

NF_INLINE int_lanes unit_to_byte(lanes a)
{
    return lanes_to_ints(a * 255 + 0.5f);
}

/// The bytes of a pixel in each lane: red, green, blue, alpha. All are from 0 to 1.
NF_INLINE int_lanes srgb_to_pixels(lanes3 color, lanes alpha)
{
#ifdef __OPENCL_VERSION__
    typedef uint unsigned_lanes;
#else
    typedef uint32_t unsigned_lanes __attribute__((vector_size(sizeof(int_lanes))));
#endif
    return unit_to_byte(color.x) | unit_to_byte(color.y) << 8 | unit_to_byte(color.z) << 16 |
           (int_lanes)((unsigned_lanes)unit_to_byte(alpha) << 24);
}

NF_INLINE int_lanes light_to_pixels(light_lanes light)
{
    lanes3 color = lanes3_scale(light.color, 1 / lanes_max(light.alpha, lanes_splat(1e-12f)));
    return srgb_to_pixels(lanes3_to_srgb(color), lanes_unit(light.alpha));
}

#endif
