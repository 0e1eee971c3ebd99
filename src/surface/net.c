// Triangles from quads.
#include "surface/net.h"

/// That of the worse triangle, if the quad is cut from corner `from`.
static inline float cut_quality(const float *const at[4], int from, const float normal[3])
{
    float one = nf_quality(at[from], at[from + 1], at[from + 2], normal);
    float other = nf_quality(at[from], at[from + 2], at[(from + 3) % 4], normal);
    return one < other ? one : other;
}

static inline void add_triangle(nf_net *net, uint32_t a, uint32_t b, uint32_t c,
                                const float normal[3], uint32_t color)
{
    if (a == b || b == c || c == a)
        return;
    net->triangles[net->triangle_count] = (nf_net_triangle){
        .vertices = {a, b, c}, .normal = {normal[0], normal[1], normal[2]}, .color = color};
    nf_net_link(net, net->triangle_count++);
}

void nf_net_add_quad(nf_net *net, const uint32_t quad[4], const float normal[3], uint32_t color)
{
    if ((quad[0] == quad[1] && quad[2] == quad[3]) || (quad[1] == quad[2] && quad[3] == quad[0]))
        return;
    const float *at[4];
    for (int i = 0; i < 4; i++)
        at[i] = net->vertices[quad[i]].at;
    // The margin keeps rounding from choosing, so that the cuts of a regular patch all run one way.
    uint32_t from = cut_quality(at, 1, normal) > cut_quality(at, 0, normal) + 0.01f;
    add_triangle(net, quad[from], quad[from + 1], quad[from + 2], normal, color);
    add_triangle(net, quad[from], quad[from + 2], quad[(from + 3) % 4], normal, color);
}
