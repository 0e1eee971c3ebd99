/// Packing: a level's meshes and nodes become a world's volumes and instances.
#ifndef NEARFIELD_PACK_H
#define NEARFIELD_PACK_H

#include <nearfield/asset.h>
#include <nearfield/world.h>

typedef struct nf_pack_options {
    /// The longest that a voxel's side may be in any instance, in the level's units. 0: a mesh
    /// that is s metres long in the level gets 50 sqrt(s) voxels along it, from 16 to 512. One with
    /// cut-outs gets 70 sqrt(s). Where most meshes are over 48 m or under 6 cm, s is measured in a
    /// likelier unit.
    double voxel;
    /// In bytes, or 0. All voxels are scaled together until the volumes, and 104 bytes for each
    /// instance, nearly fill it. They get no finer than `voxel` or, without it, than a quarter of
    /// the default.
    double budget;
    bool keep_thin; ///< As in nf_bake_options, but on by default, so that walls let no light in.
    bool fresh;     ///< Bake every mesh, even if the file that is being replaced has it.
    double time;    ///< Seconds into the animation that the asset was opened with.
    /// Optional. Told each instance's names, in order, on the calling thread and with the host's
    /// `user`. They are the asset's, and may be empty.
    void (*on_instance)(void *user, int instance, const char *node, const char *mesh);
    nf_host host;
} nf_pack_options;

typedef struct nf_pack_report {
    int baked, reused;   ///< Volumes that were baked, and that came from the old file.
    size_t empty_nodes;  ///< Left out, since they are wholly transparent or have no area.
    uint64_t file_bytes; ///< 0 without a path.
    double compute_seconds, write_seconds;
} nf_pack_report;

NF_API nf_pack_options nf_pack_defaults(void);

/// Fails if no level could be packed to `path`, which may be NULL, with these options. Changes
/// nothing on disk: call it before slow loading.
NF_API bool nf_pack_check(const char *path, const nf_pack_options *options, nf_error *error);

/// Bakes each distinct mesh once, in its own space, and places it at each of its nodes. A mesh that
/// is skinned, or that its node squashes flat, is baked where it stands instead.
///
/// Unless `path` is NULL, the world is also written there, as a .nfw file. What an earlier pack
/// left in that file is used again where nothing that it depends on has changed; the result is the
/// same as without it. Returns NULL on failure. `options` and `report` may be NULL.
NF_API nf_world *nf_pack(const nf_asset *asset, const char *path, const nf_pack_options *options,
                         nf_pack_report *report, nf_error *error);

/// As nf_pack, for any 3D field, which becomes a world's one instance. Without a `voxel` it is
/// baked as nf_bake_bricks would, and a sparse volume or a world stays as it is. There can be no
/// budget. Takes over the field, even on failure.
NF_API nf_world *nf_pack_field(nf_field *field, const char *path, const nf_pack_options *options,
                               nf_pack_report *report, nf_error *error);

#endif
