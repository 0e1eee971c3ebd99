// The folders that jobs write in.
#ifndef NF_TESTS_FOLDER_H
#define NF_TESTS_FOLDER_H

#include <stdint.h>

/// Of all that is in a folder, at any depth.
typedef struct snapshot {
    uint64_t contents;   ///< A hash of the names and the bytes.
    uint64_t identities; ///< Changes if a file is replaced, even by the same bytes.
    int temporary_files;
    int file_count;
    uint64_t sizes[16]; ///< Of the first files.
} snapshot;

snapshot take_snapshot(const char *folder);

/// Makes the folder if need be.
void empty_folder(const char *folder);
void delete_folder(const char *folder);

#endif
