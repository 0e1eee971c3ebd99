/// Glyph atlases: the characters of fonts, and icons, baked and packed onto pages.
/// These functions need the full library. The rules of file.h hold here too.
#ifndef NEARFIELD_ATLAS_H
#define NEARFIELD_ATLAS_H

#include <nearfield/charset.h>
#include <nearfield/file.h>
#include <nearfield/font.h>
#include <nearfield/render.h>

#define NF_MAX_PAGE_SIDE 16384
#define NF_MAX_PAGES 512
#define NF_MAX_KERNING_PAIRS 4000000 ///< Of one font.

/// A font or an icon. Set one of the first three.
typedef struct nf_atlas_source {
    /// A font file, or an SVG or image for an icon. Settings for it alone may follow, as in
    /// "Noto.ttc?face=2", "Outfit.ttf?wght=700&opsz=14" and "coin.svg?code=E100".
    const char *path;
    const nf_font *font;  ///< Must outlive the atlas.
    const nf_field *icon; ///< So must this. It is 2D, and its box becomes one em high.
    const char *name;     ///< For an icon. NULL: its file's, without the extension.
    uint32_t code_point;  ///< For an icon. 0: the next that is free, from U+E000 on.
} nf_atlas_source;

/// One table of characters. Most atlases have one; a bold style on the same pages is a second.
typedef struct nf_atlas_variant {
    /// A character comes from the first font that has it.
    const nf_atlas_source *sources;
    size_t source_count;
    /// The first font file must have these axes, and the others follow as far as they can.
    const nf_axis_setting *axes;
    size_t axis_count;
    int face; ///< For each .ttc or .otc file or, if there is none, for the first font file.

    bool by_glyph;                ///< `characters` holds numbers of the first font's glyphs.
    const nf_charset *characters; ///< NULL: printable ASCII or, by glyph, all.
    const char *name;             ///< For the layout, or NULL.
    double scale;                 ///< Of its glyphs. 0: 1.
} nf_atlas_variant;

typedef enum nf_atlas_type {
    NF_ATLAS_SDF,
    NF_ATLAS_MSDF,
    NF_ATLAS_MTSDF,
    NF_ATLAS_PSDF,      ///< One channel, an MSDF's median: outlines get mitred corners.
    NF_ATLAS_SOFT_MASK, ///< Anti-aliased coverage. The two masks have no range.
    NF_ATLAS_HARD_MASK,
} nf_atlas_type;

/// The layout that is written as well as msdf-atlas-gen's JSON. It affects tiles and pages too.
typedef enum nf_atlas_format {
    NF_ATLAS_PLAIN,
    NF_ATLAS_BMFONT_TEXT, ///< OUT.fnt, for libGDX and Godot. Pages are RGBA.
    NF_ATLAS_BMFONT_XML,  ///< OUT.xml, for PixiJS. Pages are opaque.
    NF_ATLAS_BMFONT_JSON, ///< OUT.fnt.json, for three-bmfont-text. An SDF is in alpha too.
    NF_ATLAS_UNITY,       ///< OUT.editor.cs, which makes a TextMeshPro asset of an SDF in alpha.
} nf_atlas_format;

/// How a page shrinks if all the tiles fit on one.
typedef enum nf_page_shape {
    NF_PAGE_TIGHT, ///< Nearly square, with sides that are multiples of 4.
    NF_PAGE_SQUARE,
    NF_PAGE_SQUARE_2, ///< Its side is a multiple of 2.
    NF_PAGE_SQUARE_4,
    NF_PAGE_POWER_SQUARE, ///< Its side is a power of two.
    NF_PAGE_POWER_RECTANGLE,
    NF_PAGE_FIXED, ///< It does not.
} nf_page_shape;

/// Tiles of one size, in rows from the top left, in the order of their codes. Blank glyphs get
/// none.
typedef struct nf_atlas_grid {
    bool is_uniform; ///< The others count only with this.
    int columns;     ///< 0: as many as suit the page.
    int cell[2];     ///< A tile's width and height, with the spacing. 0: the least that holds all.
    nf_page_shape cell_shape; ///< For a cell that is not given. NF_PAGE_TIGHT leaves it as it is.
    bool fixed_origin[2];     ///< The pen has the same x, or y, in each tile. Else it is centred.
} nf_atlas_grid;

typedef struct nf_atlas_options {
    nf_atlas_type type; ///< Default: NF_ATLAS_MSDF.
    nf_atlas_format format;
    double size;  ///< Texels to the em. Default: 32.
    double range; ///< The span from texel value 0 to 255, in texels. Default: 4.
    bool range_in_ems;
    double padding; ///< Texels more of the field, on each side of a tile.
    int spacing;    ///< Empty texels between tiles. Any format but the plain one has at least 1.
    bool whole_offsets; ///< As in nf_glyph_style. BMFont always has them.
    bool no_kerning;

    int page_size[2]; ///< The greatest width and height. Default: 4096.
    nf_page_shape shape;
    bool one_page; ///< Fail if the tiles need more.
    bool grows;    ///< Keep to the one page that `size` needs, and raise the size until it is full.
    nf_atlas_grid grid;
    nf_host host;
} nf_atlas_options;

/// The default options for a format. For Unity they are an SDF with a range of 8.
NF_API nf_atlas_options nf_atlas_defaults(nf_atlas_format format);

/// "sdf", "msdf", "mtsdf", "psdf", "softmask" or "hardmask".
NF_API const char *nf_atlas_type_name(nf_atlas_type type);

typedef struct nf_atlas nf_atlas;

/// Chooses, sizes, packs and kerns the glyphs. Characters that no font has are listed in the
/// result, and it fails if that is all of them. `options` may be NULL.
NF_API nf_atlas *nf_atlas_create(const nf_atlas_variant *variants, size_t count,
                                 const nf_atlas_options *options, nf_error *error);

/// Accepts NULL.
NF_API void nf_atlas_free(nf_atlas *atlas);

typedef struct nf_atlas_glyph {
    uint32_t code;    ///< The code point or, by glyph, the glyph's number.
    const char *name; ///< Of an icon, else NULL.
    double advance;   ///< In ems.
    int page;
    int at[2];        ///< Its tile's top left texel, from the page's top left.
    int size[2];      ///< In texels. Both are 0 for a blank glyph.
    double corner[2]; ///< The tile's lower left corner, in texels from the pen, with y up.
} nf_atlas_glyph;

/// When `second` stands right of `first`, add `advance`, in ems, to the first one's.
typedef struct nf_kerning_pair {
    uint32_t first, second;
    double advance;
} nf_kerning_pair;

/// What became of a variant. Each array is in the order of its codes.
typedef struct nf_atlas_table {
    const char *name;   ///< May be NULL.
    const char *family; ///< Of the first font.
    bool by_glyph;
    double scale;
    nf_font_metrics metrics; ///< The first font's, times `scale`.
    const nf_atlas_glyph *glyphs;
    size_t glyph_count;
    const nf_kerning_pair *kerning;
    size_t kerning_count;
    const uint32_t *missing;
    size_t missing_count;
} nf_atlas_table;

/// All zeros but for a uniform grid.
typedef struct nf_atlas_grid_info {
    int cell[2];
    int columns, rows; ///< Of the first page.
    double corner[2];  ///< Every glyph's, along an axis whose origin is fixed.
} nf_atlas_grid_info;

typedef struct nf_atlas_info {
    nf_atlas_type type;
    double size, range; ///< In texels.
    nf_picture_info page;
    int page_count;
    const double *fills; ///< The share of each page that its tiles cover.
    const nf_atlas_table *tables;
    size_t table_count;
    double load_seconds; ///< Spent on opening files.
    nf_atlas_grid_info grid;
} nf_atlas_info;

/// Owned by the atlas.
NF_API const nf_atlas_info *nf_atlas_describe(const nf_atlas *atlas);

/// Writes a page's texels, which take nf_picture_bytes(&info->page), the top row first.
/// `host` may be NULL.
NF_API bool nf_atlas_page(const nf_atlas *atlas, int page, uint8_t *texels, const nf_host *host,
                          nf_error *error);

/// Where an atlas goes. Any path may be NULL, but a format's own file needs `image`.
typedef struct nf_atlas_files {
    /// A .png, or a .bin of bare texels. Further pages go to OUT.page1.png and on.
    const char *image;
    const char *json; ///< msdf-atlas-gen's layout.
    const char *csv;  ///< And its table.
    /// In place of `json`: OUT.json, unless that holds other JSON than a layout. What the layout
    /// there lists and the new one does not, such as further pages, is removed.
    bool json_beside;
    bool y_down;   ///< As msdf-atlas-gen's -yorigin top.
    nf_names kept; ///< Files that must not be replaced, such as the inputs.
} nf_atlas_files;

/// Fails if an atlas of one page could not be saved so. Changes nothing on disk: call it before
/// slow work.
NF_API bool nf_check_atlas_output(const nf_atlas_files *files, nf_atlas_format format,
                                  nf_error *error);

/// Replaces all the files or none. `on_file`, unless NULL, is then told of each, with the host's
/// `user`. `host` may be NULL.
NF_API bool nf_atlas_save(const nf_atlas *atlas, const nf_atlas_files *files,
                          void (*on_file)(void *user, const char *path), const nf_host *host,
                          nf_error *error);

#endif
