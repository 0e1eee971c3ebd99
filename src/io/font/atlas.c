// Making an atlas: opening its sources, and the steps that follow.
#include "text/atlas.h"

#include "base/error.h"
#include "base/platform.h"
#include "io/font/font_path.h"
#include "io/font/kerning.h"
#include "io/font/string_file.h"
#include "io/load.h"

static bool is_collection(const char *path)
{
    return nf_path_has_extension(path, ".ttc") || nf_path_has_extension(path, ".otc");
}

static bool has_collection(const nf_atlas_variant *variant)
{
    for (size_t i = 0; i < variant->source_count; i++) {
        nf_font_path named;
        const char *path = variant->sources[i].path;
        if (path && nf_font_path_parse(path, &named, NULL) && is_collection(named.file.text))
            return true;
    }
    return false;
}

static bool open_icon(nf_atlas_source *source, const nf_font_path *named, const nf_host *host,
                      nf_arena *store)
{
    const char *name = nf_path_name(named->file.text);
    if (named->axis_count > 0 || named->has_face)
        return NF_FAIL(store->error, NF_ERROR_ARGUMENT,
                       "%s: an icon has no setting but its code, as in ?code=E100", source->path);
    if (!source->name) {
        const char *dot = strrchr(name, '.');
        size_t length = dot ? (size_t)(dot - name) : strlen(name);
        char *stem = nf_arena_take(store, length + 1, 1);
        if (!stem)
            return false;
        stem[length] = '\0';
        source->name = memcpy(stem, name, length);
    }
    source->code_point = named->code ? named->code : source->code_point;
    nf_load_options options = nf_load_defaults();
    options.dimension = 2;
    options.host = *host;
    options.host.progress = NULL;
    source->icon = nf_load(named->file.text, &options, store->error);
    if (!source->icon || nf_field_dimension(source->icon) == 2)
        return source->icon != NULL;
    nf_field_free((nf_field *)source->icon);
    return NF_FAIL(store->error, NF_ERROR_INPUT,
                   "%s: an icon is 2D, and this is 3D; slice it in a formula of a vec2",
                   named->file.text);
}

/// Replaces the variant's sources by a copy in which every file is open.
static bool open_sources(nf_atlas *atlas, nf_atlas_variant *variant, const nf_host *host)
{
    nf_arena *store = &atlas->store;
    nf_atlas_source *sources = nf_arena_take(store, variant->source_count, sizeof *sources);
    if (!sources || !nf_list_reserve(&atlas->opened, variant->source_count))
        return false;
    nf_font_options shared = {
        .axes = variant->axes, .axis_count = variant->axis_count, .host = *host};
    bool face_is_unused = !has_collection(variant);
    for (size_t i = 0; i < variant->source_count; i++) {
        nf_atlas_source *source = memcpy(&sources[i], &variant->sources[i], sizeof *source);
        nf_font_path named = {0};
        if (!!source->path + !!source->font + !!source->icon != 1)
            return NF_FAIL(store->error, NF_ERROR_ARGUMENT,
                           "a source needs one of a path, a font and an icon");
        if (!source->path)
            continue;
        bool is_text = nf_path_has_text(source->path);
        if (!(is_text ? nf_path_append(source->path, "", &named.file, store->error)
                      : nf_font_path_parse(source->path, &named, store->error)))
            return false;
        if (is_text || nf_is_field_path(named.file.text)) {
            if (!open_icon(source, &named, host, store))
                return false;
        } else {
            shared.face = face_is_unused || is_collection(named.file.text) ? variant->face : 0;
            if (!(source->font = nf_font_path_open(&named, &shared, store->error)))
                return false;
            face_is_unused = false;
            shared.nearest_axes = true;
        }
        NF_PUSH(&atlas->opened, source);
    }
    variant->sources = sources;
    return true;
}

static bool build(nf_atlas *atlas, const nf_atlas_variant *variants, size_t count,
                  const nf_host *host)
{
    nf_atlas_variant *opened = nf_arena_take(&atlas->store, count, sizeof *opened);
    if (!opened || !nf_isa_choose(&atlas->isa, atlas->store.error))
        return false;
    double start = nf_system_seconds();
    for (size_t i = 0; i < count; i++) {
        opened[i] = variants[i];
        if (opened[i].source_count == 0)
            return NF_FAIL(atlas->store.error, NF_ERROR_ARGUMENT, "a variant needs a font or icon");
        if (!open_sources(atlas, &opened[i], host))
            return false;
    }
    atlas->info.load_seconds = nf_system_seconds() - start;
    if (!nf_atlas_choose(atlas, opened, count) || !nf_atlas_measure(atlas, host) ||
        !nf_atlas_fit(atlas))
        return false;
    for (size_t i = 0; i < count && !atlas->options.no_kerning; i++)
        if (!nf_atlas_kern(atlas, &atlas->tables[i], &opened[i], host))
            return false;
    return true;
}

nf_atlas *nf_atlas_create(const nf_atlas_variant *variants, size_t count,
                          const nf_atlas_options *options, nf_error *error)
{
    nf_atlas_options chosen = options ? *options : nf_atlas_defaults(NF_ATLAS_PLAIN);
    nf_host host = chosen.host;
    if (count == 0)
        nf_error_set(error, NF_ERROR_ARGUMENT, "an atlas needs at least one variant");
    nf_atlas *atlas = count > 0 && nf_atlas_check(&chosen, count, error)
                          ? nf_allocate(&host.allocator, 1, sizeof *atlas, error)
                          : NULL;
    if (!atlas)
        return NULL;
    chosen.host = (nf_host){0};
    chosen.whole_offsets = chosen.whole_offsets || nf_atlas_is_bmfont(chosen.format) ||
                           (chosen.grid.is_uniform && chosen.grid.fixed_origin[0]);
    // Those readers draw whole tiles, whose borders would be filtered with their neighbours'.
    chosen.spacing = nf_max_int(chosen.spacing, chosen.format != NF_ATLAS_PLAIN);
    nf_error cause;
    *atlas = (nf_atlas){.options = chosen,
                        .opened = NF_LIST(nf_atlas_source, &atlas->store),
                        .store = {.allocator = host.allocator, .error = &cause}};
    bool built = build(atlas, variants, count, &host);
    atlas->store.error = NULL;
    if (built)
        return atlas;
    if (error)
        *error = cause;
    nf_atlas_free(atlas);
    return NULL;
}

void nf_atlas_free(nf_atlas *atlas)
{
    if (!atlas)
        return;
    for (size_t i = 0; i < atlas->opened.count; i++) {
        const nf_atlas_source *source = (const nf_atlas_source *)atlas->opened.items + i;
        nf_font_free((nf_font *)source->font);
        nf_field_free((nf_field *)source->icon);
    }
    nf_allocator allocator = atlas->store.allocator;
    nf_arena_clear(&atlas->store);
    nf_release(&allocator, atlas);
}
