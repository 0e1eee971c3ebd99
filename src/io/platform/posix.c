// platform.h on Linux and macOS.
#define _GNU_SOURCE          // NOLINT: fallocate
#define _FILE_OFFSET_BITS 64 // NOLINT
#include "io/platform/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/mount.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#else
#include <sys/statvfs.h>
#endif

/// macOS refuses to move more than INT_MAX bytes in one call.
enum { MOST_BYTES = 1 << 30 };

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool describe(const struct stat *found, nf_file_status *status)
{
    nf_file_kind otherwise = S_ISDIR(found->st_mode) ? NF_KIND_FOLDER : NF_KIND_OTHER;
    *status = (nf_file_status){.kind = S_ISREG(found->st_mode) ? NF_KIND_FILE : otherwise,
                               .size = (uint64_t)found->st_size,
                               .disk = (uint64_t)found->st_dev,
                               .number = found->st_ino,
                               .modified = nanoseconds(found->st_mtim),
                               .changed = nanoseconds(found->st_ctim),
                               .is_read_only = !(found->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))};
    return true;
}

bool nf_os_status(const char *path, nf_file_status *status)
{
    struct stat found;
    return stat(path, &found) == 0 && describe(&found, status);
}

bool nf_os_status_of(int descriptor, nf_file_status *status)
{
    struct stat found;
    return fstat(descriptor, &found) == 0 && describe(&found, status);
}

bool nf_os_may_write(const char *path, nf_file_kind kind)
{
    return access(path, kind == NF_KIND_FOLDER ? W_OK | X_OK : W_OK) == 0;
}

bool nf_os_same_name(const char *first, const char *second)
{
#ifdef __APPLE__
    return strcasecmp(first, second) == 0;
#else
    return strcmp(first, second) == 0;
#endif
}

bool nf_os_read_link(const char *path, nf_path *target)
{
    ssize_t length = readlink(path, target->text, sizeof target->text - 1);
    if (length >= 0)
        target->text[length] = '\0';
    return length >= 0;
}

bool nf_os_full_path(const char *path, nf_path *full)
{
    _Static_assert(sizeof full->text >= PATH_MAX, "realpath needs this much room");
    return realpath(path, full->text) != NULL;
}

bool nf_os_list(const char *folder, nf_name_fn *visit, void *user)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !visit(user, name))
            break;
    }
    closedir(listing);
    return true;
}

int nf_os_open(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

int nf_os_create(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        flock(descriptor, LOCK_EX | LOCK_NB);
    return descriptor;
}

// A disk without locks is used without them.
int nf_os_open_alone(const char *path, bool may_create)
{
    int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | (may_create ? O_CREAT : 0), 0666);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return descriptor;
    close(descriptor);
    errno = EBUSY;
    return -1;
}

// A forked child shares the lock, and would otherwise keep it.
void nf_os_close_alone(int descriptor)
{
    flock(descriptor, LOCK_UN);
    close(descriptor);
}

bool nf_os_close(int descriptor)
{
    return close(descriptor) == 0;
}

int64_t nf_os_read(int descriptor, uint64_t offset, void *data, size_t size)
{
    return pread(descriptor, data, size < MOST_BYTES ? size : MOST_BYTES, (off_t)offset);
}

int64_t nf_os_write(int descriptor, uint64_t offset, const void *data, size_t size)
{
    return pwrite(descriptor, data, size < MOST_BYTES ? size : MOST_BYTES, (off_t)offset);
}

// Only root may give a file away, and some disks have no permissions.
void nf_os_copy_rights(const char *old, const char *path, int descriptor)
{
    (void)path;
    struct stat found;
    if (stat(old, &found) != 0)
        return;
    (void)!fchown(descriptor, geteuid() == 0 ? found.st_uid : (uid_t)-1, found.st_gid);
    fchmod(descriptor, found.st_mode & 0777);
}

double nf_os_room(const char *folder)
{
#ifdef __APPLE__
    struct statfs disk; // Its statvfs counts blocks in 32 bits.
    if (statfs(folder, &disk) == 0 && disk.f_blocks > 0)
        return (double)disk.f_bavail * (double)disk.f_bsize;
#else
    struct statvfs disk;
    if (statvfs(folder, &disk) == 0 && disk.f_blocks > 0)
        return (double)disk.f_bavail * (double)disk.f_frsize;
#endif
    return INFINITY;
}

bool nf_os_claim(int descriptor, uint64_t offset, uint64_t size)
{
#ifdef __linux__
    // Also makes the writes and the rename faster. Not every file system offers it.
    return fallocate(descriptor, 0, (off_t)offset, (off_t)size) == 0 ||
           (errno != ENOSPC && errno != EDQUOT && errno != EFBIG);
#else
    (void)descriptor;
    (void)offset;
    (void)size;
    return true;
#endif
}

bool nf_os_truncate(int descriptor, uint64_t size)
{
    return ftruncate(descriptor, (off_t)size) == 0;
}

bool nf_os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void nf_os_remove(const char *path)
{
    unlink(path);
}

bool nf_os_make_folder(const char *path)
{
    return mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0;
}

void nf_os_remove_folder(const char *path)
{
    rmdir(path);
}

bool nf_os_make_private_folder(nf_path *folder)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    errno = ENAMETOOLONG;
    return nf_path_append(parent, "/nearfield-XXXXXX", folder, NULL) && mkdtemp(folder->text);
}

unsigned long nf_os_process(void)
{
    return (unsigned long)getpid();
}

void nf_os_pause(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void nf_os_lock(void)
{
    pthread_mutex_lock(&lock);
}

void nf_os_unlock(void)
{
    pthread_mutex_unlock(&lock);
}
