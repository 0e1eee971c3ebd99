// Text files that are compiled into the library, by nearfield_embed in cmake/Embed.cmake.
#ifndef NF_BASE_EMBEDDED_H
#define NF_BASE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

/// A table of these ends with one that has no name.
typedef struct nf_embedded {
    const char *name; ///< Without its folder.
    const char *text; ///< Ends with a NUL.
    size_t length;
} nf_embedded;

/// NULL if the table has no such file.
static inline const nf_embedded *nf_embedded_find(const nf_embedded *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

#endif
