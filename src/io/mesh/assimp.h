// Assimp. Relocating it and its C++ runtime takes longer than many a whole job, so it is opened
// only when a file needs it.
#ifndef NF_IO_ASSIMP_H
#define NF_IO_ASSIMP_H

#include "base/shared_library.h"
#include "io/buffer.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

#define NF_ASSIMP_FUNCTIONS(X)                                                                     \
    X(aiCreatePropertyStore)                                                                       \
    X(aiDecomposeMatrix)                                                                           \
    X(aiGetErrorString)                                                                            \
    X(aiGetMaterialIntegerArray)                                                                   \
    X(aiGetMaterialString)                                                                         \
    X(aiGetMaterialUVTransform)                                                                    \
    X(aiImportFileExWithProperties)                                                                \
    X(aiQuaternionMultiply)                                                                        \
    X(aiReleaseImport)                                                                             \
    X(aiReleasePropertyStore)                                                                      \
    X(aiSetImportPropertyInteger)

typedef struct nf_assimp {
    NF_ASSIMP_FUNCTIONS(NF_FUNCTION_MEMBER)
} nf_assimp;

/// Fills in `library`, and imports one file, which refers to no other. `name` is any file name with
/// the extension of its format. Free the scene with the library's aiReleaseImport.
const struct aiScene *nf_assimp_import(nf_assimp *library, const nf_buffer *contents,
                                       const char *name, nf_error *error);

#endif
