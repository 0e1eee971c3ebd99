#include "folder.h"

#include "base/xxh64.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef void entry_fn(const char *path, const struct stat *status, void *user);

/// In the order of their names, with each folder after what it holds.
static void walk(const char *folder, entry_fn *visit, void *user)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char path[4096];
        struct stat status;
        bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
        if (fits && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            lstat(path, &status) == 0) {
            if (S_ISDIR(status.st_mode))
                walk(path, visit, user);
            visit(path, &status, user);
        }
        free(entries[i]);
    }
    free(entries);
}

static void add_to_snapshot(const char *path, const struct stat *status, void *user)
{
    snapshot *all = user;
    const char *name = strrchr(path, '/');
    all->contents = nf_xxh64(name, strlen(name), all->contents);
    all->identities = nf_xxh64(&status->st_ino, sizeof status->st_ino, all->identities);
    all->temporary_files += strstr(name, ".tmp") != NULL;
    FILE *file = S_ISREG(status->st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return;
    char bytes[1 << 14];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        all->contents = nf_xxh64(bytes, count, all->contents);
    fclose(file);
    if ((size_t)all->file_count < sizeof all->sizes / sizeof *all->sizes)
        all->sizes[all->file_count++] = (uint64_t)status->st_size;
}

snapshot take_snapshot(const char *folder)
{
    snapshot all = {0};
    walk(folder, add_to_snapshot, &all);
    return all;
}

static void delete_entry(const char *path, const struct stat *status, void *user)
{
    (void)status, (void)user;
    remove(path);
}

void empty_folder(const char *folder)
{
    mkdir(folder, 0777);
    walk(folder, delete_entry, NULL);
}

void delete_folder(const char *folder)
{
    empty_folder(folder);
    remove(folder);
}
