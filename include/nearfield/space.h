/// What a field's coordinates mean in the world: which way its axes point, and how long a unit is.
/// It changes no distance. It tells a bake how to convert to an engine's axes and units.
#ifndef NEARFIELD_SPACE_H
#define NEARFIELD_SPACE_H

#include <nearfield/field.h>

/// Negate one for the opposite direction.
enum { NF_AXIS_X = 1, NF_AXIS_Y, NF_AXIS_Z };

/// A member that is all zeros is unstated, and counts as glTF's: right, up and front are x, y and
/// z, and a unit is a metre.
typedef struct nf_space {
    /// The axes that point to the right, up, and out of the screen when a model faces the viewer.
    int axes[3];
    double unit; ///< In metres.
} nf_space;

/// Right-handed, in metres: glTF's space, and Blender's.
#define NF_SPACE_Y_UP NF_LITERAL(nf_space, {NF_AXIS_X, NF_AXIS_Y, NF_AXIS_Z}, 1)
#define NF_SPACE_Z_UP NF_LITERAL(nf_space, {NF_AXIS_X, NF_AXIS_Z, -NF_AXIS_Y}, 1)

/// What the field's file stated, or what was set since.
NF_API nf_space nf_field_space(const nf_field *field);

/// Replaces the members that `space` states. No other thread may be using the field.
/// Fails unless the axes are three different ones and the unit is from 1e-12 to 1e12.
NF_API bool nf_field_set_space(nf_field *field, nf_space space, nf_error *error);

#endif
