// The mesh readers. FBX goes through Assimp. It hangs or crashes on some damaged files, takes
// others for whole, and misreads some valid ones, so each is first checked and, where that helps,
// restated.
#ifndef NF_IO_MESH_FILE_H
#define NF_IO_MESH_FILE_H

#include "io/buffer.h"
#include "io/mesh/model.h"

#define NF_MESH_EXTENSIONS ".gltf, .glb, .obj, .fbx, .stl, .ply or .off"

/// A node with several parents is repeated under each.
enum { NF_MAX_NODE_DEPTH = 256, NF_MAX_REPEATED_NODES = 100000 };

typedef struct nf_mesh_file {
    nf_buffer contents;
    nf_buffer restated; ///< If a step fills this, Assimp reads it in place of `contents`.
} nf_mesh_file;

/// Fills in an empty model, and calls nf_model_choose_animations.
typedef bool nf_read_fn(nf_mesh_file *file, nf_model *model, nf_error *error);

nf_read_fn nf_fbx_read, nf_gltf_read, nf_obj_read, nf_off_read, nf_ply_read, nf_stl_read;

/// An nf_read_fn for a checked FBX file. It frees the file's buffers.
bool nf_assimp_read(nf_mesh_file *file, nf_model *model, nf_error *error);

/// A float of 4 or 8 bytes.
static inline double nf_read_real(const void *data, size_t size, bool big_endian)
{
    if (size == sizeof(float)) {
        union {
            uint32_t bits;
            float value;
        } single = {(uint32_t)nf_read_unsigned(data, 4, big_endian)};
        return single.value;
    }
    union {
        uint64_t bits;
        double value;
    } wide = {nf_read_unsigned(data, 8, big_endian)};
    return wide.value;
}

/// Ends an nf_read_fn for a file that has only positions and indices, which lie in the model's
/// store.
bool nf_take_plain_mesh(nf_model *model, nf_model_mesh mesh, nf_error *error);

/// Fails, saying that the file has no triangles.
bool nf_fail_without_triangles(nf_error *error);

/// Fails, saying that its nodes are past those limits.
bool nf_fail_as_tangled(nf_error *error);

#endif
