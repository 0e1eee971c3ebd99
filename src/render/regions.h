// A field that restricts itself to wherever it is read often.
//
// Regions form a loose octree: each reaches a little past its cell, so that a compact batch of
// points fits in one. A region is made only once the reads that it would have served have cost as
// much as making it. Values are the field's own, whichever region gives them.
#ifndef NF_RENDER_REGIONS_H
#define NF_RENDER_REGIONS_H

#include "base/isa.h"
#include "field/field.h"

typedef struct nf_region {
    float centre[3], half; ///< Of its cell, from the origin.
    const nf_field *field;
    int steps; ///< See nf_field_steps.
    int depth;
    bool is_settled; ///< It is never divided.
    int owed[8];     ///< The points that each missing child would have served.
    struct nf_region *parent, *children[8];
} nf_region;

/// For one thread. Regions are taken from `scratch`, which must not be rewound while in use.
typedef struct nf_regions {
    nf_region root;
    nf_region *latest; ///< The one that was read last, or NULL.
    nf_point origin;   ///< Points are given from here, which keeps a far-off mesh precise.
    bool of_attribute; ///< Reads give the field's attribute, with its floats side by side.
    bool are_outside;  ///< The caller knows that the points it reads are.
    nf_arena *scratch;
} nf_regions;

/// Fills in what follows from a region's field and depth.
static inline void nf_region_assess(nf_region *region, bool of_attribute)
{
    enum { MOST_DEPTH = 20, FEW_STEPS = 12 };
    const nf_field_methods *methods = region->field->methods;
    region->steps = nf_field_steps(region->field, of_attribute);
    region->is_settled = region->depth == MOST_DEPTH ||
                         (region->steps > 0 && region->steps <= FEW_STEPS) ||
                         (of_attribute ? !methods->restrict_attribute : !methods->restrict_to);
}

/// Points beyond `reach` of `centre`, along any axis, are read from the whole field.
static inline nf_regions nf_regions_start(const nf_field *field, bool of_attribute, nf_point origin,
                                          nf_point centre, double reach, nf_arena *scratch)
{
    nf_regions regions = {.origin = origin, .of_attribute = of_attribute, .scratch = scratch};
    regions.root = (nf_region){.half = (float)reach, .field = field};
    nf_region_assess(&regions.root, of_attribute);
    for (int axis = 0; axis < 3; axis++)
        regions.root.centre[axis] = (float)(centre.at[axis] - origin.at[axis]);
    return regions;
}

enum { NF_MOST_READ = 1024 };

/// At most NF_MOST_READ points. Each column has room to be made up to whole rows, and this does so.
NF_DECLARE_KERNEL(bool, nf_regions_read, nf_regions *regions, const nf_columns *points);

#endif
