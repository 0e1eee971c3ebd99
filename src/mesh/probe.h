// Asking what lies on either side of a closed surface's triangles.
#ifndef NF_MESH_PROBE_H
#define NF_MESH_PROBE_H

#include "mesh/surface.h"

/// The winding numbers just in front of a face and just behind it: 0 and 1 for a proper one.
typedef struct nf_sides {
    int front, back;
} nf_sides;

nf_sides nf_probe(const nf_surface *surface, nf_point point, nf_point normal);

/// A point, and the winding number there.
typedef struct nf_sounding {
    nf_point at;
    int winding;
} nf_sounding;

#define NF_NO_SOUNDING ((nf_sounding){{{INFINITY, 0, 0}}, 0})

/// Sounds a point by what lies between it and a known one. From nearby, that is much quicker than a
/// ray across the whole surface.
nf_sounding nf_sound_from(const nf_surface *surface, nf_sounding known, nf_point point);

/// The steps of that, for a caller who knows which triangles may lie between.
typedef struct nf_passage {
    nf_point from, to;
    int winding;
    bool is_doubtful;
} nf_passage;

nf_passage nf_passage_from(nf_sounding known, nf_point point);
void nf_passage_cross(nf_passage *passage, const nf_surface *surface, size_t triangle);
nf_sounding nf_passage_end(const nf_passage *passage, const nf_surface *surface);

/// Visits `count` points that are spread evenly over the area, in the order of their triangles.
typedef void nf_survey_fn(void *data, size_t triangle, nf_point point);
void nf_survey(const nf_surface *surface, int count, nf_survey_fn *visit, void *data);

/// Whether a survey of a closed surface finds solid behind all of it, and under a hundredth of it
/// within solids.
bool nf_seems_sound(const nf_surface *surface);

/// Whether it finds over a hundredth within its own part. `parts` labels each triangle.
bool nf_parts_overlap_themselves(const nf_surface *surface, const uint32_t *parts);

/// Whether every triangle in or touching a packet's box has the same label.
bool nf_packet_is_alone(const nf_surface *surface, const uint32_t *labels, size_t packet);

/// Whether a packet's largest triangle is proper. If the packet is alone, other parts wind the same
/// way around all of it, so that one speaks for all.
bool nf_packet_is_proper(const nf_surface *surface, size_t packet);

#endif
