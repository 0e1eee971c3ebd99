// What each volume file type provides, and what they share.
#ifndef NF_IO_VOLUME_H
#define NF_IO_VOLUME_H

#include "io/volume/sidecar.h"

#include <nearfield/file.h>

#define NF_VOLUME_EXTENSIONS ".npy, .dds, .ktx2, .png, .exr, .nrrd, .vf, .vdb or .nfw"

/// Sets of texel formats.
#define NF_HOLDS(format) (1u << (format))
#define NF_HOLDS_FLOATS (NF_HOLDS(NF_FORMAT_F32) | NF_HOLDS(NF_FORMAT_F16))
#define NF_HOLDS_INTEGERS (NF_HOLDS(NF_FORMAT_U16) | NF_HOLDS(NF_FORMAT_U8))
#define NF_HOLDS_ALL (NF_HOLDS_FLOATS | NF_HOLDS_INTEGERS)

/// Errors leave it to the caller to name the file.
typedef struct nf_volume_reader {
    nf_input input;
    nf_sidecar sidecar;
    const nf_host *host;
    nf_grid *grid; ///< Set by nf_volume_allocate, and then the caller's to finish or free.
} nf_volume_reader;

typedef struct nf_volume_writer {
    nf_output *output;
    nf_sidecar sidecar;
    int level;               ///< The mip level that slices now belong to; 0 is the whole grid.
    nf_grid_info level_info; ///< That level's.
    nf_compression compression;
    bool omits_gamma; ///< A .png file is not to be tagged as linear.
    const nf_allocator *allocator;
    void *state; ///< The file type's own.
} nf_volume_writer;

/// The order in which a file holds its mip levels.
typedef enum nf_mip_order { NF_NO_MIPS, NF_LARGEST_FIRST, NF_SMALLEST_FIRST } nf_mip_order;

typedef struct nf_volume_type {
    const char *extension;
    unsigned formats;
    nf_mip_order mip_order;
    bool is_sheet;     ///< A picture of the slices.
    bool is_level_set; ///< It keeps only plain distances, and only those in a band.
    bool is_sparse;    ///< It holds bricks and no grid, so it has none of the functions below.
    bool lacks_2d;
    bool takes_zstd;
    bool lacks_three_channels;

    /// Checks the file against the sidecar and its own size, then allocates and fills the grid.
    bool (*read)(nf_volume_reader *reader, nf_error *error);

    bool (*begin)(nf_volume_writer *writer, nf_error *error);
    /// Takes the next slices; its `user` is the writer. The file's bytes must not depend on how
    /// the slices are grouped.
    nf_slab_fn *write;
    /// Optional. Follows every `begin`, to free the state and, if `whole`, to complete the file.
    /// Returns whether the file is complete.
    bool (*end)(nf_volume_writer *writer, bool whole, nf_error *error);
} nf_volume_type;

extern const nf_volume_type nf_dds_type, nf_exr_type, nf_ktx2_type, nf_nfw_type, nf_npy_type,
    nf_nrrd_type, nf_png_type, nf_vdb_type, nf_vf_type;

/// NULL if the extension is of no volume type.
const nf_volume_type *nf_volume_type_of(const char *path);

/// Checks that the type could hold what the reader's sidecar describes, then reads the file.
bool nf_volume_read(const nf_volume_type *type, nf_volume_reader *reader, nf_error *error);

/// The bytes in one z slice.
size_t nf_slice_bytes(const nf_grid_info *info);

/// The levels in a whole mip chain, which ends in one texel.
int nf_mip_count(const nf_layout *layout);

/// Each side is halved, rounding down, `level` times. The box stays, so the cells may stretch.
nf_grid_info nf_mip_level(const nf_grid_info *info, int level);

/// Fails, saying that `what` differs between the file and its sidecar.
bool nf_fail_as_mismatched(const char *what, nf_error *error);

/// Fails unless a file's size and format are those in its sidecar.
bool nf_volume_check(const nf_volume_reader *reader, const uint64_t size[3], bool same_format,
                     nf_error *error);

/// Makes the reader's grid. Returns its texels, or NULL.
void *nf_volume_allocate(nf_volume_reader *reader, nf_error *error);

/// For files that hold the texels as they are in memory, after a header. Any smaller
/// levels follow without gaps, and are not read.
bool nf_volume_read_raw(nf_volume_reader *reader, uint64_t offset, nf_error *error);
bool nf_volume_begin_raw(nf_volume_writer *writer, const void *header, size_t size,
                         nf_error *error);
nf_slab_fn nf_volume_write_raw;

#endif
