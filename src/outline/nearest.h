// The nearest point on an edge, and the culling of edges that cannot hold it. For *_simd.c files.
// Everything here is in the outline's frame.
#ifndef NF_OUTLINE_NEAREST_H
#define NF_OUTLINE_NEAREST_H

#include "base/lanes.h"
#include "outline/outline.h"

/// The share of an edge's bulge by which the quick search may miss, near a centre of curvature.
#define NF_QUICK_ERROR 0.1f

typedef struct lanes2 {
    lanes x, y;
} lanes2;

/// Points as seen from their nearest points on an edge.
typedef struct nf_foot {
    lanes t;
    lanes2 offset;
    lanes2 velocity;
} nf_foot;

NF_INLINE lanes lanes2_dot(lanes2 a, lanes2 b)
{
    return a.x * b.x + a.y * b.y;
}

NF_INLINE lanes2 lanes2_select(lane_mask mask, lanes2 a, lanes2 b)
{
    return (lanes2){lanes_select(mask, a.x, b.x), lanes_select(mask, a.y, b.y)};
}

NF_INLINE lanes lanes_median(lanes a, lanes b, lanes c)
{
    return lanes_max(lanes_min(a, b), lanes_min(lanes_max(a, b), c));
}

NF_INLINE lanes lanes_saturate(lanes a)
{
    return lanes_min_size(lanes_positive(a), lanes_splat(1));
}

NF_INLINE nf_foot nf_foot_select(lane_mask mask, nf_foot a, nf_foot b)
{
    return (nf_foot){lanes_select(mask, a.t, b.t), lanes2_select(mask, a.offset, b.offset),
                     lanes2_select(mask, a.velocity, b.velocity)};
}

/// `p` is measured from the chord's start, here and below.
NF_INLINE nf_foot nf_foot_on_chord(lanes2 p, lanes2 chord, lanes scale)
{
    lanes t = lanes_saturate(lanes2_dot(p, chord) * scale);
    return (nf_foot){t, {p.x - t * chord.x, p.y - t * chord.y}, chord};
}

NF_INLINE lanes2 nf_from_start(const nf_edge *edge, lanes2 point)
{
    return (lanes2){point.x - edge->start[0], point.y - edge->start[1]};
}

NF_INLINE nf_foot nf_foot_on_own_chord(const nf_edge *edge, lanes2 p)
{
    lanes2 chord = {lanes_splat(edge->chord[0]), lanes_splat(edge->chord[1])};
    return nf_foot_on_chord(p, chord, lanes_splat(edge->chord_scale));
}

NF_INLINE nf_foot nf_foot_at(const nf_edge *edge, lanes2 p, lanes t)
{
    const float(*c)[2] = edge->c;
    return (nf_foot){t,
                     {p.x - t * (c[0][0] + t * (c[1][0] + t * c[2][0])),
                      p.y - t * (c[0][1] + t * (c[1][1] + t * c[2][1]))},
                     {c[0][0] + t * (2 * c[1][0] + t * (3 * c[2][0])),
                      c[0][1] + t * (2 * c[1][1] + t * (3 * c[2][1]))}};
}

/// Half the second derivative of the squared distance. It falls to 0 at the centre of curvature.
NF_INLINE lanes nf_foot_firmness(const nf_edge *edge, const nf_foot *foot)
{
    lanes2 acceleration = {2 * edge->c[1][0] + foot->t * (6 * edge->c[2][0]),
                           2 * edge->c[1][1] + foot->t * (6 * edge->c[2][1])};
    return lanes2_dot(foot->velocity, foot->velocity) - lanes2_dot(foot->offset, acceleration);
}

/// A step of Newton's method that takes the firmness to be at least `least` squared chords.
NF_INLINE nf_foot nf_foot_step(const nf_edge *edge, lanes2 p, nf_foot foot, float least)
{
    lanes firmness =
        lanes_max(nf_foot_firmness(edge, &foot), lanes_splat(least / edge->chord_scale));
    lanes t = foot.t + lanes2_dot(foot.offset, foot.velocity) / firmness;
    return nf_foot_at(edge, p, lanes_saturate(t));
}

/// Improves on a quick search wherever it may have missed.
NF_DECLARE_KERNEL(void, nf_foot_perfect, const nf_edge *edge, const lanes2 *p, nf_foot *foot);

/// `tolerance` is the error allowed in the distance.
NF_INLINE nf_foot nf_foot_on_edge(const nf_edge *edge, lanes2 point, float tolerance)
{
    lanes2 p = nf_from_start(edge, point);
    nf_foot foot = nf_foot_on_own_chord(edge, p);
    if (edge->bulge == 0)
        return foot;
    foot = nf_foot_at(edge, p, foot.t);
    foot = nf_foot_step(edge, p, foot, 0.1f);
    foot = nf_foot_step(edge, p, foot, 0.1f);
    if (edge->bulge * NF_QUICK_ERROR > tolerance) {
        // Copies, so that the originals can stay in registers.
        lanes2 from_start = p;
        nf_foot better = foot;
        NF_KERNEL(nf_foot_perfect)(edge, &from_start, &better);
        return better;
    }
    return foot;
}

/// Copies those of `from` that come within `margin` of being the nearest to a point, and returns
/// a lower bound on that point's distance. With `whole` false, it fills in only the edge column.
/// `to` has room for all, and is not `from`.
NF_DECLARE_KERNEL(float, nf_chords_cull, const nf_chords *from, float x, float y, float margin,
                  bool whole, nf_chords *to);

/// Some of the outline's chords, in order: at least all that may be within `margin` of the nearest
/// to a point. They are looked up, so a large outline need not be culled whole for each small part
/// of it. They live in `scratch` or in the outline.
NF_DECLARE_KERNEL(bool, nf_chords_around, const nf_outline *outline, float x, float y, float margin,
                  nf_chords *some, nf_arena *scratch);

/// The same for a vector of points, exactly, on edge indices. Returns how many it kept.
NF_INLINE size_t nf_edges_cull(const nf_edge *edges, const uint32_t *from, size_t count,
                               lanes2 point, float margin, uint32_t *to)
{
    lanes least = lanes_splat(INFINITY), bulge = lanes_splat(0);
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &edges[from[i]];
        nf_foot foot = nf_foot_on_own_chord(edge, nf_from_start(edge, point));
        lanes squared = lanes2_dot(foot.offset, foot.offset);
        bulge = lanes_select(lanes_less(squared, least), lanes_splat(edge->bulge), bulge);
        least = lanes_min_size(squared, least);
    }
    lanes reach = lanes_sqrt(least) * (1 + 1e-6f) + bulge + (margin + 1e-6f);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &edges[from[i]];
        nf_foot foot = nf_foot_on_own_chord(edge, nf_from_start(edge, point));
        lanes limit = reach + edge->bulge;
        to[kept] = from[i];
        kept += lanes_bits(lanes_less(lanes2_dot(foot.offset, foot.offset), limit * limit)) != 0;
    }
    return kept;
}

/// How an edge ranks for a channel.
typedef struct nf_claim {
    /// The squared distance, raised a little beyond an end. Of two edges that meet at the nearest
    /// point, the one that the point lies more squarely beside thus ranks first.
    lanes rank;
    lanes beside; ///< The distance from the tangent line; negative on the inside.
} nf_claim;

NF_INLINE nf_claim nf_claim_of(const nf_foot *foot)
{
    lanes across = foot->offset.x * foot->velocity.y - foot->offset.y * foot->velocity.x;
    lanes beside = across / lanes_sqrt(lanes2_dot(foot->velocity, foot->velocity));
    lanes squared = lanes2_dot(foot->offset, foot->offset);
    return (nf_claim){squared + 1e-3f * (squared - beside * beside), beside};
}

NF_INLINE nf_claim nf_claim_better(nf_claim a, nf_claim b)
{
    return (nf_claim){lanes_min(a.rank, b.rank),
                      lanes_select(lanes_less(b.rank, a.rank), b.beside, a.beside)};
}

NF_INLINE nf_claim nf_claim_none(void)
{
    return (nf_claim){lanes_splat(INFINITY), lanes_splat(0)};
}

#endif
