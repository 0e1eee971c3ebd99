// Running Assimp on a prepared file.
#include "io/mesh/assimp.h"

#include "base/error.h"
#include "base/geometry.h"
#include "io/platform/platform.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <string.h>

/// The build gives the major version of Assimp's headers, which is that of its library's file.
#define FILE_OF_VERSION(version) NF_LIBRARY_FILE("libassimp", version)

/// The one file that Assimp may open.
typedef struct file_system {
    const nf_buffer *contents;
    const char *name;
    nf_error failure; ///< This says more than Assimp's message about it.
} file_system;

typedef struct stream {
    struct aiFile file; ///< First, so that Assimp's pointer is ours.
    const char *data;
    size_t size, position;
} stream;

static size_t read_stream(struct aiFile *file, char *data, size_t size, size_t count)
{
    stream *self = (stream *)file;
    count = nf_min_size(count, size ? (self->size - self->position) / size : 0);
    if (count > 0)
        memcpy(data, self->data + self->position, size * count);
    self->position += size * count;
    return count;
}

static size_t tell_stream(struct aiFile *file)
{
    return ((stream *)file)->position;
}

static size_t measure_stream(struct aiFile *file)
{
    return ((stream *)file)->size;
}

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    stream *self = (stream *)file;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? self->position : self->size;
    if (offset > self->size)
        return aiReturn_FAILURE;
    self->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_stream(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    file_system *system = (file_system *)io->UserData;
    if (strcmp(name, system->name) != 0)
        return NULL;
    stream *self = nf_allocate(system->contents->allocator, 1, sizeof *self, &system->failure);
    if (!self)
        return NULL;
    *self = (stream){.file = {.ReadProc = read_stream,
                              .TellProc = tell_stream,
                              .FileSizeProc = measure_stream,
                              .SeekProc = seek_stream},
                     .data = system->contents->data,
                     .size = system->contents->size};
    return &self->file;
}

static void close_stream(struct aiFileIO *io, struct aiFile *file)
{
    nf_release(((file_system *)io->UserData)->contents->allocator, file);
}

static void explain_failure(const nf_assimp *library, const file_system *system, nf_error *error)
{
    if (system->failure.status != NF_OK) {
        nf_error_set(error, system->failure.status, "%s", system->failure.message);
        return;
    }
    const char *cause = library->aiGetErrorString();
    nf_error_set(error, NF_ERROR_INPUT,
                 "the file is damaged or cut off (Assimp: %.*s); copy or export it again",
                 (int)nf_min_size(strcspn(cause, "\r\n"), 300), cause);
}

const struct aiScene *nf_assimp_import(nf_assimp *library, const nf_buffer *contents,
                                       const char *name, nf_error *error)
{
    static const char *const names[] = {NF_ASSIMP_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    if (!nf_shared_library_open(FILE_OF_VERSION(NF_ASSIMP_VERSION), names, library,
                                "reading this file needs Assimp", error))
        return NULL;
    file_system system = {.contents = contents, .name = name};
    struct aiFileIO io = {open_stream, close_stream, (char *)&system};
    struct aiPropertyStore *properties = library->aiCreatePropertyStore();
    // Else a file without meshes gets one that pictures its nodes.
    library->aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    nf_os_lock(); // Assimp keeps its last error in a global, so imports take turns.
    const struct aiScene *scene = library->aiImportFileExWithProperties(name, 0, &io, properties);
    if (!scene)
        explain_failure(library, &system, error);
    nf_os_unlock();
    library->aiReleasePropertyStore(properties);
    return scene;
}
