/// Files in and out. Only these functions need the format libraries.
/// A path's extension, in any letter case, picks the file type. Output goes to a temporary name
/// and is renamed when whole, so a failed or cancelled call leaves the old file as it was.
#ifndef NEARFIELD_FILE_H
#define NEARFIELD_FILE_H

#include <nearfield/bake.h>
#include <nearfield/bricks.h>
#include <nearfield/language.h>
#include <nearfield/mesh.h>
#include <nearfield/raster.h>

/// Borrowed strings.
typedef struct nf_names {
    const char *const *items;
    size_t count;
} nf_names;

typedef enum nf_cutouts {
    NF_CUTOUTS_AUTO,  ///< Cut away what alpha hides: see nf_cutout_options.
    NF_CUTOUTS_EXACT, ///< The same, but always to within a texel.
    NF_CUTOUTS_OFF,   ///< Every material is opaque.
} nf_cutouts;

/// What to take from a mesh file. All zeros is the default.
typedef struct nf_asset_options {
    /// Patterns, with * and ?, for the names of nodes (with all below them), meshes and materials.
    /// What is taken matches some `include`, if there are any, and no `exclude`. Collision hulls
    /// and lower levels of detail are left out, unless `include` names them or they are all.
    nf_names include, exclude;
    /// A name, pattern or number. Empty: the only one, if any. NULL: the pose that it was saved in.
    const char *animation;
    nf_cutouts cutouts;
    /// How the field will be baked, which says how fine cut-outs must be. NULL: by default.
    const nf_bake_options *grid;
} nf_asset_options;

/// A file that a mesh names and that is missing is sought in other letter cases, by listing
/// folders. Loads that share one of these list each folder once, and may miss later files in it.
typedef struct nf_folder_cache nf_folder_cache;

/// `host` may be NULL.
NF_API nf_folder_cache *nf_folder_cache_create(const nf_host *host, nf_error *error);

/// Accepts NULL.
NF_API void nf_folder_cache_free(nf_folder_cache *cache);

typedef struct nf_load_options {
    nf_sign sign;     ///< For meshes.
    double thickness; ///< For meshes, as in nf_mesh_options.
    nf_asset_options asset;
    nf_image_options image;

    const char *entry;          ///< For formulas, as in nf_text_options.
    int dimension;              ///< So is this,
    bool accepts_color;         ///< and this.
    nf_formula_options formula; ///< Its time poses a mesh too. Its host is not used.
    /// Optional. Told, with the host's `user`, of each other file that is read: what a formula
    /// includes or samples, and a mesh's buffers, material libraries and textures.
    void (*on_file)(void *user, const char *path);
    /// Optional. Told likewise of each place where a material library or a texture is looked for,
    /// and each file that an SVG links to, be it there or not. Several threads may call it at once.
    void (*on_search)(void *user, const char *path);
    nf_folder_cache *folders; ///< Optional.

    nf_host host;
} nf_load_options;

NF_API nf_load_options nf_load_defaults(void);

/// Opens a mesh (.gltf, .glb, .obj, .fbx, .stl, .ply, .off), or a baked volume (.npy, .dds,
/// .ktx2, .png, .exr, .nrrd, .vf, .vdb) with its sidecar. Returns NULL on failure. `options` may be
/// NULL. Any number of threads may load at once. Assimp and the JSON library use their own memory,
/// not the host's.
/// A .nfw file is a world or a sparse volume, and needs no sidecar.
/// A page of an atlas, with its layout beside it, is a grid whose unit is the texel. The layout
/// stands for its first page. "Font.ttf?text=Hi" or "atlas.json?text=Hi" is as nf_load_string.
/// Any other JPEG, TGA, .png or .npy file without a sidecar is an image: see nf_image_create.
/// An SVG becomes an outline or, if curves cannot say what it shows, an image's field. The image
/// options apply to both. librsvg is opened on first use, stays open, and uses its own memory.
NF_API nf_field *nf_load(const char *path, const nf_load_options *options, nf_error *error);

/// Whether nf_load reads this path as an SVG: .svg or .svgz.
NF_API bool nf_is_svg_path(const char *path);

/// nf_load for a formula's text: code, a node file or a .vm listing, told apart by how it starts.
/// It opens the files that it names.
NF_API nf_field *nf_load_text(nf_source source, const nf_load_options *options, nf_error *error);

/// Decodes a PNG, JPEG or TGA file, upright. Free it with nf_image_free and the same `host`, which
/// may be NULL. The JPEG and deflate libraries use their own memory.
NF_API bool nf_load_image(const char *path, nf_image *image, const nf_host *host, nf_error *error);
NF_API void nf_image_free(nf_image *image, const nf_host *host);

typedef enum nf_compression {
    NF_COMPRESSION_NONE,
    NF_COMPRESSION_ZSTD, ///< For .ktx2.
} nf_compression;

/// See engine.h.
typedef enum nf_engine {
    NF_ENGINE_NONE,
    NF_ENGINE_UNREAL,
    NF_ENGINE_UNITY,
    NF_ENGINE_GODOT,
    NF_ENGINE_THREE,
    NF_ENGINE_BLENDER,
    NF_ENGINE_HOUDINI,
} nf_engine;

/// Godot's import settings for a .png or .exr file go to its path plus this.
#define NF_IMPORT_SUFFIX ".import"

/// Files that replace their old versions together or not at all, such as an animation's frames.
/// Until then they wait under temporary names. Use a group on one thread at a time.
typedef struct nf_file_group nf_file_group;

/// `host` may be NULL.
NF_API nf_file_group *nf_file_group_create(const nf_host *host, nf_error *error);

/// Frees `group`, which may be NULL. With `keep`, its files first take their places. Returns
/// whether they did: if not, the old files stay, and `error` is left as it was unless renaming
/// failed.
NF_API bool nf_file_group_close(nf_file_group *group, bool keep, nf_error *error);

/// All zeros is the default.
typedef struct nf_save_options {
    nf_compression compression;
    int columns; ///< For .png and .exr: slices in each row of the sheet. 0: roughly square.
    /// For .dds and .ktx2: add every smaller level. Each covers the same box with the same
    /// encoding, and is sampled from the field or grid that is being written.
    bool mips;
    /// Picks the layout of a sheet and what NF_FORMAT_AUTO means, and adds Godot's settings.
    nf_engine engine;
    /// For a 2D SDF of integers: write RGBA, with the field in alpha. The rest is white, or else
    /// the `colours` of an image that fills the field's bounds, bled outwards from inside the
    /// shape.
    bool into_alpha;
    const nf_image *colours;
    nf_file_group *group; ///< Optional. The files wait in it.
} nf_save_options;

/// Fails if `path` is of no type that holds `format` with these options (NF_ERROR_ARGUMENT), or
/// cannot be written (NF_ERROR_FILE). Changes nothing on disk: call it before slow work.
NF_API bool nf_check_volume_output(const char *path, nf_format format, const nf_save_options *save,
                                   nf_error *error);

/// Writes a grid to `path`, and its sidecar to `path` plus ".json". `save` and `host` may be NULL.
NF_API bool nf_save_grid(const nf_grid *grid, const char *path, const nf_save_options *save,
                         const nf_host *host, nf_error *error);

typedef struct nf_bake_report {
    nf_grid_info info;
    nf_layout field_layout; ///< The same cells in the field's own space.
    uint64_t file_bytes;    ///< Without the sidecar.
    int columns, rows;      ///< Of a slice sheet, else 0.
    int levels;             ///< 1 without mips.
    bool has_import_file;
    nf_bricks_info bricks; ///< Of a .nfw file, else zeros.
    /// Wall-clock seconds. Writing overlaps baking, and the time that they share counts as writing.
    double compute_seconds, write_seconds;
} nf_bake_report;

/// Bakes slab by slab into the files that nf_bake and nf_save_grid would make, so the volume
/// need not fit in memory. `options`, `save` and `report` may be NULL.
/// A .vdb file keeps only a band, which `range` spans (6 cells), and is never normalized.
/// A .nfw file holds what nf_bake_bricks makes.
/// GPUs lack three-channel formats, so for .dds and .ktx2 an MSDF is baked as an MTSDF.
NF_API bool nf_bake_to_file(const nf_field *field, const nf_bake_options *options, const char *path,
                            const nf_save_options *save, nf_bake_report *report, nf_error *error);

/// Reads an N x 2 or N x 3 .npy array of finite numbers, and sets `dimension` to 2 or 3. Free it
/// with nf_points_free and the same `host`, which may be NULL.
NF_API bool nf_load_points(const char *path, nf_points *points, int *dimension, const nf_host *host,
                           nf_error *error);
NF_API void nf_points_free(nf_points *points, const nf_host *host);

/// As nf_check_volume_output, for a path given to nf_save_samples.
NF_API bool nf_check_samples_output(const char *path, nf_error *error);

/// Writes what nf_sample gave as float32 .npy arrays: distances of shape (count), and gradients of
/// shape (count, dimension) unless `gradient_path` is NULL. Neither file is replaced until both are
/// whole, and the two must not be the same file.
NF_API bool nf_save_samples(const char *distance_path, const float *distances,
                            const char *gradient_path, const float *gradients, size_t count,
                            int dimension, nf_error *error);

#endif
