// Choosing a model's instances and animations by name.
#include "base/error.h"
#include "io/mesh/mesh_file.h"
#include "io/mesh/names.h"

#include <stdlib.h>

typedef enum fate { KEPT, FILTERED, HULL, LOWER_LOD } fate;

enum { INCLUDED = 1, EXCLUDED = 2 };

/// What a node has from its own name or its ancestors'.
typedef struct lineage {
    const char *name; ///< The nearest that is not empty.
    unsigned marks;
    bool is_hull, has_lod;
    bool is_pinned; ///< It was included by the very name that makes it a hull or a level.
    nf_lod lod;
} lineage;

typedef struct selection {
    nf_model *model;
    lineage *nodes;
    unsigned *mesh_marks; ///< From their own names and their materials'.
    fate *fates;          ///< For each instance.
} selection;

static const nf_instance *instance_at(const selection *self, size_t index)
{
    return NF_ITEM(self->model->instances, nf_instance, index);
}

static const char *material_name(const nf_model *model, uint32_t mesh)
{
    return NF_ITEM(model->materials, nf_material,
                   NF_ITEM(model->meshes, nf_model_mesh, mesh)->material)
        ->name;
}

/// Returns whether any name matches.
static bool mark_matches(const selection *self, nf_span pattern, unsigned mark)
{
    const nf_model *model = self->model;
    bool found = false;
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (nf_name_matches(pattern, NF_ITEM(model->nodes, nf_model_node, i)->name)) {
            self->nodes[i].marks |= mark;
            found = true;
        }
    }
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        if (nf_name_matches(pattern, NF_ITEM(model->meshes, nf_model_mesh, i)->name) ||
            nf_name_matches(pattern, material_name(model, i))) {
            self->mesh_marks[i] |= mark;
            found = true;
        }
    }
    return found;
}

/// A pattern that matches nothing as it is may be a list of them, with commas.
static void apply_patterns(const selection *self, nf_names patterns, unsigned mark,
                           nf_list *unmatched)
{
    for (size_t i = 0; i < patterns.count; i++) {
        const char *text = patterns.items[i];
        if (mark_matches(self, nf_span_of(text), mark))
            continue;
        while (*text) {
            const char *end = text + strcspn(text, ",");
            nf_span part = nf_span_trim((nf_span){text, end});
            if (!mark_matches(self, part, mark))
                NF_PUSH(unmatched, &(const char *){nf_model_name(self->model, part)});
            text = end + (*end == ',');
        }
    }
}

static void trace_lineage(const selection *self)
{
    for (size_t i = 0; i < self->model->nodes.count; i++) {
        const nf_model_node *node = NF_ITEM(self->model->nodes, nf_model_node, i);
        unsigned own_marks = self->nodes[i].marks;
        lineage line = {.name = "", .lod.family = nf_span_of("")};
        if (node->parent != NF_NONE)
            line = self->nodes[node->parent];
        nf_lod lod;
        bool is_hull = nf_name_is_hull(node->name), has_lod = nf_name_lod(node->name, &lod);
        if (has_lod || (!line.has_lod && *node->name))
            line.lod = lod;
        if (is_hull || has_lod)
            line.is_pinned = own_marks & INCLUDED;
        line.name = *node->name ? node->name : line.name;
        line.marks |= own_marks;
        line.is_hull |= is_hull;
        line.has_lod |= has_lod;
        self->nodes[i] = line;
    }
}

/// Returns how many instances pass the patterns.
static size_t filter(const selection *self)
{
    bool includes_all = self->model->options->asset.include.count == 0;
    size_t passed = 0, drawn = 0;
    for (size_t i = 0; i < self->model->instances.count; i++) {
        const nf_instance *instance = instance_at(self, i);
        const lineage *line = &self->nodes[instance->node];
        unsigned marks = line->marks | self->mesh_marks[instance->mesh];
        bool passes = !(marks & EXCLUDED) && (includes_all || marks & INCLUDED);
        self->fates[i] = !passes ? FILTERED : line->is_hull && !line->is_pinned ? HULL : KEPT;
        passed += passes;
        drawn += self->fates[i] == KEPT;
    }
    for (size_t i = 0; i < self->model->instances.count && drawn == 0; i++)
        self->fates[i] = self->fates[i] == HULL ? KEPT : FILTERED;
    return passed;
}

typedef struct level {
    nf_lod lod;
    size_t instance;
} level;

static int compare_levels(const void *first, const void *second)
{
    const nf_lod *a = &((const level *)first)->lod, *b = &((const level *)second)->lod;
    int order = nf_name_compare(a->family, b->family);
    return order ? order : (a->level > b->level) - (a->level < b->level);
}

/// Keeps the most detailed level of each family.
static bool drop_lower_lods(const selection *self)
{
    const nf_model *model = self->model;
    level *levels = nf_arena_take(model->scratch, model->instances.count, sizeof *levels);
    if (!levels)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < model->instances.count; i++) {
        const lineage *line = &self->nodes[instance_at(self, i)->node];
        if (self->fates[i] == KEPT && !line->is_hull && (line->has_lod || *line->name))
            levels[count++] = (level){line->lod, i};
    }
    qsort(levels, count, sizeof *levels, compare_levels);
    for (size_t i = 1, best = 0; i < count; i++) {
        size_t instance = levels[i].instance;
        if (nf_name_compare(levels[i].lod.family, levels[best].lod.family) != 0)
            best = i;
        else if (levels[i].lod.level > levels[best].lod.level &&
                 !self->nodes[instance_at(self, instance)->node].is_pinned)
            self->fates[instance] = LOWER_LOD;
    }
    return true;
}

/// Lists the names, and removes the instances that are not kept.
static bool settle(const selection *self, nf_asset_info *info)
{
    nf_model *model = self->model;
    enum { NODES = LOWER_LOD + 1, MATERIALS, LIST_COUNT };
    nf_list lists[LIST_COUNT];
    for (int i = 0; i < LIST_COUNT; i++)
        lists[i] = NF_LIST(const char *, model->store);
    size_t kept = 0;
    for (size_t i = 0; i < model->instances.count; i++) {
        nf_instance instance = *instance_at(self, i);
        const char *node = self->nodes[instance.node].name;
        const char *material = material_name(model, instance.mesh);
        NF_PUSH(&lists[NODES], &node);
        NF_PUSH(&lists[MATERIALS], &material);
        if (self->fates[i] == KEPT)
            *NF_ITEM(model->instances, nf_instance, kept++) = instance;
        else
            NF_PUSH(&lists[self->fates[i]], *node ? &node : &material);
    }
    model->instances.count = kept;
    info->nodes = nf_names_of(&lists[NODES]);
    info->materials = nf_names_of(&lists[MATERIALS]);
    info->filtered = nf_names_of(&lists[FILTERED]);
    info->hulls = nf_names_of(&lists[HULL]);
    info->lods = nf_names_of(&lists[LOWER_LOD]);
    for (int i = 0; i < LIST_COUNT; i++)
        model->failed |= lists[i].failed;
    return nf_model_check(model);
}

bool nf_model_select(nf_model *model, nf_asset_info *info, nf_error *error)
{
    if (model->instances.count == 0)
        return nf_fail_without_triangles(error);
    selection self = {model, nf_arena_zeros(model->scratch, model->nodes.count, sizeof(lineage)),
                      nf_arena_zeros(model->scratch, model->meshes.count, sizeof(unsigned)),
                      nf_arena_take(model->scratch, model->instances.count, sizeof(fate))};
    if (!self.nodes || !self.mesh_marks || !self.fates)
        return false;
    nf_list unmatched = NF_LIST(const char *, model->store);
    apply_patterns(&self, model->options->asset.include, INCLUDED, &unmatched);
    apply_patterns(&self, model->options->asset.exclude, EXCLUDED, &unmatched);
    model->failed |= unmatched.failed;
    info->unmatched = nf_names_of(&unmatched);
    trace_lineage(&self);
    size_t passed = filter(&self);
    if (!drop_lower_lods(&self) || !settle(&self, info))
        return false;
    if (passed > 0)
        return true;
    nf_name_phrase strays = nf_names_phrase(info->unmatched);
    return NF_FAIL(error, NF_ERROR_INPUT, "%s%s; choose among its nodes (%s) and materials (%s)",
                   info->unmatched.count ? "nothing is left, as nothing is called "
                                         : "nothing is left once those names are excluded",
                   info->unmatched.count ? strays.text : "", nf_names_phrase(info->nodes).text,
                   nf_names_phrase(info->materials).text);
}

typedef enum likeness { SAME_NAME, SAME_PATTERN, SAME_ACTION, SAME_NUMBER, UNLIKE } likeness;

static likeness compare_animation(const nf_model *model, size_t index, const char *wanted)
{
    const char *name = NF_ITEM(model->animations, nf_animation, index)->name;
    const char *action = strrchr(name, '|'); // Blender writes "Armature|Walk".
    uint64_t number;
    if (strcmp(name, wanted) == 0 || (!*wanted && model->animations.count == 1))
        return SAME_NAME;
    if (nf_name_matches(nf_span_of(wanted), name))
        return SAME_PATTERN;
    if (action && nf_name_matches(nf_span_of(wanted), action + 1))
        return SAME_ACTION;
    return nf_span_count(nf_span_of(wanted), &number) && number == index ? SAME_NUMBER : UNLIKE;
}

bool nf_model_choose_animations(nf_model *model, nf_error *error)
{
    const char *wanted = model->options->asset.animation;
    if (!wanted || (!*wanted && model->animations.count == 0))
        return true;
    nf_animation *animations = model->animations.items;
    nf_list names = NF_LIST(const char *, model->scratch);
    likeness best = UNLIKE;
    for (size_t i = 0; i < model->animations.count; i++) {
        likeness found = compare_animation(model, i, wanted);
        best = found < best ? found : best;
        NF_PUSH(&names, &animations[i].name);
    }
    for (size_t i = 0; i < model->animations.count; i++)
        animations[i].plays = compare_animation(model, i, wanted) == best;
    if (!nf_model_check(model) || names.failed)
        return false;
    if (best != UNLIKE)
        return true;
    if (names.count == 0)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file has no animation; export it with one, or ask for none");
    nf_name_phrase choices = nf_names_phrase(nf_names_of(&names));
    if (!*wanted)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file has %zu animations; name one of them (%s), or * for all at once",
                       model->animations.count, choices.text);
    return NF_FAIL(error, NF_ERROR_INPUT, "no animation is called %.100s; choose among %s", wanted,
                   choices.text);
}
