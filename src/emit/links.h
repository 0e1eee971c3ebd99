// A chain as OpenCL C, for the kernels of src/gpu.
#ifndef NF_EMIT_LINKS_H
#define NF_EMIT_LINKS_H

#include "emit/code.h"
#include "formula/chain.h"

/// Puts the function
///
///     FLAVOUR_joined NAME(uint kind, __global const float4 *c, FLAVOUR v0, v1, v2, v3)
///
/// which runs one link at the point (v0, v1, v2), where v3 is the value so far and `c` holds the
/// link's loose constants in order. It is written in the terms of gpu/flavours.cl.
void nf_put_links(nf_chars *text, const nf_chain *chain, const char *flavour, const char *name);

/// Appends a link's loose constants to a list of floats, and zeros up to a multiple of four.
void nf_list_link_constants(nf_list *floats, const nf_chain *chain, const nf_link *link);

#endif
