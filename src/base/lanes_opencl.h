// The OpenCL C back end of lanes.h: each work-item is one lane.
#ifndef NF_BASE_LANES_OPENCL_H
#define NF_BASE_LANES_OPENCL_H

#define LANE_COUNT 1

typedef float lanes;
typedef int lane_mask;
typedef int int_lanes;
typedef uint uint32_t;

#define lanes_splat(value) ((float)(value))
#define lanes_min fmin
#define lanes_max fmax
#define lanes_abs fabs
#define lanes_sqrt sqrt
#define lanes_positive(a) fmax(a, 0.0f)
#define lanes_min_size fmin
#define lanes_with_sign copysign
#define lanes_less isless
#define lanes_less_equal islessequal
#define lanes_equal isequal
#define lanes_floor floor
#define lanes_round rint
#define lanes_multiply_add fma
#define lanes_bits(mask) ((unsigned)(mask))
#define lanes_mask(bits) ((lane_mask)(1 & (bits)))
#define lanes_select(mask, a, b) ((mask) ? (a) : (b))

#define lanes_to_bits as_int
#define lanes_from_bits as_float
#define lanes_to_ints convert_int
#define lanes_from_ints convert_float

#endif
