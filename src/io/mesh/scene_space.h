// The axes and unit that an FBX file states.
#ifndef NF_IO_SCENE_SPACE_H
#define NF_IO_SCENE_SPACE_H

#include <nearfield/space.h>

struct aiMetadata;

/// A setting that makes no sense counts as unstated.
nf_space nf_fbx_space(const struct aiMetadata *settings);

#endif
