/// A world for a GPU: two textures, a buffer, and an include that reads them. docs/shadows.md gives
/// their layouts.
#ifndef NEARFIELD_WORLD_EXPORT_H
#define NEARFIELD_WORLD_EXPORT_H

#include <nearfield/world.h>

/// These keep every texture within what desktop GPUs take, and every index exact in a float.
#define NF_MAX_EXPORTED_INSTANCES 1000000
#define NF_MAX_EXPORTED_BRICKS (1 << 24)
#define NF_MAX_EXPORTED_ENTRIES (1 << 28)

typedef struct nf_world_sizes {
    int atlas[3];         ///< Texels of one byte.
    int indirection[2];   ///< Texels of one float.
    size_t instance_rows; ///< Of four floats.
} nf_world_sizes;

/// Fails if the world is past a limit above.
NF_API bool nf_world_measure(const nf_world *world, nf_world_sizes *sizes, nf_error *error);

/// Each fills an array of the size that nf_world_measure gave for the world as it is now, with x
/// fastest. The first two change only when a volume is added, and the third when anything does.
NF_API void nf_world_write_atlas(const nf_world *world, uint8_t *texels);
NF_API void nf_world_write_indirection(const nf_world *world, float *texels);
NF_API void nf_world_write_instances(const nf_world *world, float *rows);

typedef enum nf_world_language { NF_WORLD_GLSL, NF_WORLD_HLSL } nf_world_language;

/// The include, which is the same for every world. As snprintf does, it writes at most `room`
/// bytes, the last a NUL, and returns the length of the whole text.
NF_API size_t nf_world_include(nf_world_language language, char *text, size_t room);

/// Writes atlas.dds, indirection.dds, instances.bin, nearfield_world.glsl and nearfield_world.hlsl
/// in `folder`, which is made if its parent exists. All five are replaced, or none. Unlike the rest
/// of this header, it is not part of the core. `host` may be NULL.
NF_API bool nf_world_export(const nf_world *world, const char *folder, const nf_host *host,
                            nf_error *error);

/// Fails if nf_world_export could not write there. Changes nothing on disk.
NF_API bool nf_world_export_check(const char *folder, nf_error *error);

#endif
