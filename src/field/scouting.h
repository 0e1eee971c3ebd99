// What a ray marcher must know of a 3D field beforehand: where its surface is, and how far its
// values can be trusted as distances.
#ifndef NF_FIELD_SCOUTING_H
#define NF_FIELD_SCOUTING_H

#include "field/field.h"

enum { NF_SCOUTS = 768 };

typedef struct nf_scouting {
    nf_point points[NF_SCOUTS]; ///< On the surface and in the box, most of them on what sticks out.
    int count;
    double stride; ///< The value times this is a safe step. 1 for a true distance.
    double gain;   ///< The value times this is, as a rule, the distance. 1 for a true distance.
} nf_scouting;

/// Walks from points scattered in and around `box` down to the surface.
bool nf_scout(const nf_field *field, const nf_box *box, nf_scouting *found, nf_arena *scratch);

#endif
