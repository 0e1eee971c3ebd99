#include "io/mesh/scene_space.h"

#include "field/space.h"

#include <assimp/scene.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// One of an FBX file's GlobalSettings, or 0.
static double setting(const struct aiMetadata *settings, const char *name)
{
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, name) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return 0;
}

/// The shortest decimal that a float stands for, so that an inch is 2.54 cm and not 2.53999996.
static double restore_decimal(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.7g", value);
    return strtod(text, NULL); // In the same locale as it was printed.
}

nf_space nf_fbx_space(const struct aiMetadata *settings)
{
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    nf_space axes = {.unit = 0};
    for (int i = 0; i < 3; i++) {
        double index = setting(settings, names[i][0]);
        int axis = index >= 0 && index <= 2 ? NF_AXIS_X + (int)index : 0;
        axes.axes[i] = setting(settings, names[i][1]) < 0 ? -axis : axis;
    }
    // Some exporters give only the up axis.
    if (!nf_space_check(axes, NULL))
        axes = axes.axes[1] == NF_AXIS_Z ? NF_SPACE_Z_UP : (nf_space){.unit = 0};
    nf_space unit = {.unit = restore_decimal(setting(settings, "UnitScaleFactor")) / 100};
    axes.unit = nf_space_check(unit, NULL) ? unit.unit : 0;
    return axes;
}
