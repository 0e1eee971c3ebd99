// The records of a .nfw file, which are copied as they are, and its filters. Files outlive
// releases: nothing in here may change. Add a new kind of chunk instead. See docs/formats.md.
#ifndef NF_WORLD_NFW_H
#define NF_WORLD_NFW_H

#include "base/list.h"
#include "field/bricks.h"

#include <nearfield/world.h>
#include <nearfield/world_file.h>

#define NF_NFW_MAGIC "\x89NFW\r\n\x1A\n"

typedef struct nf_nfw_header {
    char magic[8];
    uint32_t version;
    uint32_t zero;
    uint64_t file_size;
    uint64_t checksum; ///< Of the members above.
} nf_nfw_header;

enum { NF_NFW_STORED, NF_NFW_ZSTD };

/// Its stored bytes follow it.
typedef struct nf_nfw_chunk {
    uint64_t checksum; ///< Of the rest, and of those bytes. Its seed is the checksum before it.
    char tag[4];       ///< A reader may skip one that starts with a lower-case letter.
    uint32_t codec;
    uint64_t stored_size, size;
} nf_nfw_chunk;

typedef struct nf_nfw_space {
    int32_t axes[3];
    uint32_t zero;
    double unit;
} nf_nfw_space;

enum { NF_NFW_LONE_VOLUME, NF_NFW_WORLD };

/// "WRLD"
typedef struct nf_nfw_world {
    uint32_t kind, volumes, instances, zero;
    nf_nfw_space space;
} nf_nfw_world;

/// "VOLM", which "TABL", "CLEA" and any "BRIK" follow.
typedef struct nf_nfw_volume {
    int32_t size[3];
    int32_t bricks;
    double min[3], max[3];
    double voxel;
    float band, margin;
    nf_nfw_space space;
} nf_nfw_volume;

/// "INST" holds one for each.
typedef struct nf_nfw_instance {
    int32_t volume;
    uint32_t zero;
    double rows[3][4];
} nf_nfw_instance;

/// "bake" holds one for each mesh and resolution that the packer tried.
typedef struct nf_nfw_bake {
    uint64_t key[2]; ///< A hash of all that the volume depends on.
    uint64_t bytes;  ///< In memory. 0: the mesh has no surface.
    int64_t volume;  ///< Or -1, if it is not in the file.
} nf_nfw_bake;

_Static_assert(sizeof(nf_nfw_header) == 32 && sizeof(nf_nfw_chunk) == 32 &&
                   sizeof(nf_nfw_world) == 40 && sizeof(nf_nfw_volume) == 104 &&
                   sizeof(nf_nfw_instance) == 104 && sizeof(nf_nfw_bake) == 32 &&
                   __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "records are copied to and from little-endian files as they are");

uint64_t nf_nfw_header_checksum(const nf_nfw_header *header);

/// `chunk` is where its record starts, and `stored_size` bytes follow the record.
uint64_t nf_nfw_chunk_checksum(const void *chunk, size_t stored_size, uint64_t before);

/// The filters make arrays compress well. Each works in place.
void nf_nfw_filter_table(int32_t *table, size_t count);
void nf_nfw_filter_clearances(int16_t *clearances, size_t count);
void nf_nfw_filter_bricks(uint8_t *texels, size_t count);

/// Returns false if an entry is of no brick.
bool nf_nfw_unfilter_table(int32_t *table, size_t count, int bricks);
void nf_nfw_unfilter_clearances(int16_t *clearances, size_t count);
void nf_nfw_unfilter_bricks(uint8_t *texels, size_t count);

/// What a file holds. The arrays lie in an arena.
typedef struct nf_nfw_contents {
    nf_nfw_world heading;
    nf_field **volumes; ///< Owned: see nf_nfw_free_volumes. One that was taken away is NULL.
    size_t volume_count;
    nf_nfw_instance *instances;
    nf_nfw_bake *bakes;
    size_t bake_count;
} nf_nfw_contents;

/// Reports failure to `store`, and then holds no volumes.
bool nf_nfw_read(const void *bytes, size_t size, nf_decompressor decompressor, bool wants_bakes,
                 const nf_host *host, nf_arena *store, nf_nfw_contents *contents);

void nf_nfw_free_volumes(nf_nfw_contents *contents);

#endif
