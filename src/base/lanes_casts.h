// Between floats and integers, lane by lane. Compiles as C and as OpenCL C.
#ifndef NF_BASE_LANES_CASTS_H
#define NF_BASE_LANES_CASTS_H

#include "base/lanes.h"

#ifdef __OPENCL_VERSION__
#define lanes_to_bits as_int
#define lanes_from_bits as_float
#define lanes_to_ints convert_int
#define lanes_from_ints convert_float
#else
#define lanes_to_bits(a) ((int_lanes)(a))
#define lanes_from_bits(a) ((lanes)(a))
#define lanes_to_ints(a) __builtin_convertvector(a, int_lanes) ///< Towards zero.
#define lanes_from_ints(a) __builtin_convertvector(a, lanes)
#endif

#endif
