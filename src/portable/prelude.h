// The portable subset, and its prelude for C and OpenCL C.
//
// A template is text that compiles as C (over `lanes`), OpenCL C, GLSL ES 3.00, Godot's shading
// language and HLSL, once the language's prelude stands before it: this file, or a definition
// of lanes3 and then prelude.shader. A template has no include guard and includes nothing, so texts
// can just be joined.
//
//   Types       lanes, lanes3, lane_mask: a value for each ray. float, int: the same for all rays.
//               NF_STRUCT(name) { one member a line };  Structs are passed and returned by value.
//   Functions   start with NF_INLINE, and come before their first use. No overloads, no pointers.
//   Arithmetic  + - * / on lanes and floats. Literals are written 1.0f. A float that is passed or
//               stored as lanes needs lanes_splat. lanes3 has .x, .y and .z but no operators.
//   Choices     lanes_select on a lane_mask. `if` takes only what is the same for all rays, except
//               in a template that says it is for one lane.
//   Calls       those that prelude.shader defines.
//   Names       none that a language reserves or has as a function, such as sample, point, line,
//               half, linear, flat, step, distance, length, floor, light, local, near and far.
#ifndef NF_PORTABLE_PRELUDE_H
#define NF_PORTABLE_PRELUDE_H

#include "base/lanes.h"

#ifndef __OPENCL_VERSION__
#include <stdbool.h>
#endif

#define NF_STRUCT(name)                                                                            \
    typedef struct name name;                                                                      \
    struct name

/// The parameters of a function that has none.
#define NF_NOTHING void

NF_INLINE lane_mask lanes_both(lane_mask a, lane_mask b)
{
    return a & b;
}

NF_INLINE lane_mask lanes_either(lane_mask a, lane_mask b)
{
    return a | b;
}

/// Whether it is set in any lane. That is the same for all rays, so `if` and `while` may take it.
NF_INLINE bool lanes_any(lane_mask a)
{
#ifdef __OPENCL_VERSION__
    return a != 0;
#else
    return lanes_bits(a) != 0;
#endif
}

#include "portable/common.h"

#endif
