// The operating system's own calls on files, written once for POSIX and once for Windows.
// Paths are UTF-8. A call that fails returns false or -1, and leaves the cause in errno.
#ifndef NF_IO_PLATFORM_H
#define NF_IO_PLATFORM_H

#include "io/path.h"

typedef enum nf_file_kind { NF_KIND_FILE, NF_KIND_FOLDER, NF_KIND_OTHER } nf_file_kind;

typedef struct nf_file_status {
    nf_file_kind kind;
    uint64_t size;
    uint64_t disk, number; ///< Together they tell one file from another.
    uint64_t modified;     ///< When it was last written, in the system's finest unit.
    uint64_t changed;      ///< When it last changed in any way. Copying cannot set this back.
    bool is_read_only;     ///< Nobody is meant to write to it, whatever their rights.
} nf_file_status;

/// Follows links.
bool nf_os_status(const char *path, nf_file_status *status);
bool nf_os_status_of(int descriptor, nf_file_status *status);

/// Whether this process may write to a file, or make files in a folder.
bool nf_os_may_write(const char *path, nf_file_kind kind);

/// Whether two names in one folder would, on the usual disk, be the same file.
bool nf_os_same_name(const char *first, const char *second);

/// Fails unless `path` is a symbolic link. A relative `target` starts from the link's folder.
bool nf_os_read_link(const char *path, nf_path *target);

/// From the root, with links followed and slashes between its names. The file must exist.
bool nf_os_full_path(const char *path, nf_path *full);

/// Returns false to end a listing.
typedef bool nf_name_fn(void *user, const char *name);

/// Calls `visit` with each name in a folder but "." and "..", in no order.
bool nf_os_list(const char *folder, nf_name_fn *visit, void *user);

/// For reading. Never waits, even for a pipe.
int nf_os_open(const char *path);

/// For writing. Fails, with EEXIST, unless the file is new.
int nf_os_create(const char *path);

/// For reading and writing. Fails, with EBUSY, while any process has it from this or nf_os_create.
int nf_os_open_alone(const char *path, bool may_create);
void nf_os_close_alone(int descriptor);

bool nf_os_close(int descriptor);

/// These return how many bytes they moved, which may be fewer than `size`. Several threads may
/// use one descriptor.
int64_t nf_os_read(int descriptor, uint64_t offset, void *data, size_t size);
int64_t nf_os_write(int descriptor, uint64_t offset, const void *data, size_t size);

/// Gives the new file at `path`, open as `descriptor`, what it can of the rights of the file `old`.
void nf_os_copy_rights(const char *old, const char *path, int descriptor);

/// The free bytes on the disk that holds a folder, or infinity if it does not say.
double nf_os_room(const char *folder);

/// Sets room aside, where the disk can. Fails only if there is not enough.
bool nf_os_claim(int descriptor, uint64_t offset, uint64_t size);

bool nf_os_truncate(int descriptor, uint64_t size);

/// Replaces any file at `to`, in one step.
bool nf_os_rename(const char *from, const char *to);

void nf_os_remove(const char *path);
bool nf_os_make_folder(const char *path);
void nf_os_remove_folder(const char *path);

/// Makes a new folder among the temporary files, with a random name, for this user alone.
bool nf_os_make_private_folder(nf_path *folder);

unsigned long nf_os_process(void);

void nf_os_pause(int milliseconds);

/// One lock for the whole process, for a library that keeps global state.
void nf_os_lock(void);
void nf_os_unlock(void);

#endif
