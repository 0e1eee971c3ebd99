// A shader's life: it is the first member of the draft that it was printed from.
#include "emit/emit.h"
#include "emit/scene.h"
#include "emit/target.h"

enum { LONGEST_PREFIX = 32, LONGEST_NAME = 200 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static bool is_prefix(const char *prefix)
{
    size_t length = prefix ? strlen(prefix) : 0;
    return length > 0 && length <= LONGEST_PREFIX && strchr(LETTERS, *prefix) &&
           strspn(prefix, LETTERS "0123456789_") == length && !strstr(prefix, "__") &&
           prefix[length - 1] != '_' && strcmp(prefix, "gl") != 0 && strcmp(prefix, "GL") != 0;
}

bool nf_emit_check(const nf_shader_options *options, nf_error *error)
{
    const nf_shader_target *target = nf_shader_target_named(options->target);
    if (!target)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "there is no shader target '%s'",
                       options->target ? options->target : "");
    if (!is_prefix(options->prefix))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a prefix is up to %d letters, digits and single underscores, such as "
                       "'tree', and not 'gl'",
                       LONGEST_PREFIX);
    const char *name = options->name;
    if (!name || !*name || strlen(name) > LONGEST_NAME || strpbrk(name, "/\\"))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a shader's name starts the names of files, so it has 1 to %d bytes and no "
                       "slash",
                       LONGEST_NAME);
    if (options->wants_material && !target->gives_material)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the target %s gives a function, and no material",
                       target->name);
    const nf_material_options *material = &options->material;
    if ((unsigned)material->space > NF_SHADER_SPACE_WORLD || material->layers > NF_ALL_LAYERS)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a material's space or layers are unknown");
    return nf_bake_check(&options->textures, error);
}

nf_draft *nf_draft_start(const nf_field *field, const nf_shader_options *options, nf_error *error)
{
    nf_graph *graph = nf_graph_create(&options->host, error);
    nf_arena arena = {.allocator = options->host.allocator, .error = error};
    nf_draft *draft = graph ? nf_arena_take(&arena, 1, sizeof *draft) : NULL;
    if (!draft) {
        nf_graph_free(graph);
        return NULL;
    }
    arena.error = &graph->program.error;
    const nf_target *target = (const nf_target *)nf_shader_target_named(options->target);
    *draft = (nf_draft){
        .shader = {.target = &target->shown,
                   .dimension = field ? nf_field_dimension(field) : 0,
                   .attribute = field ? nf_field_attribute(field) : NF_ATTRIBUTE_NONE},
        .arena = arena,
        .scratch = {.allocator = arena.allocator, .error = arena.error},
        .target = target,
        .inlines = target->inlines,
        .field = field,
        .options = *options,
        .graph = graph,
        .context_inputs = "",
        .context_arguments = "",
        .parameters = NF_LIST(nf_draft_parameter, &draft->arena),
        .names = NF_LIST(nf_taken_name, &draft->arena),
        .sources = NF_LIST(void *, &draft->arena),
        .visits = NF_LIST(int32_t, &draft->arena),
    };
    return draft;
}

nf_shader *nf_emit(const nf_field *field, const nf_shader_options *options, const nf_view *view,
                   nf_error *error)
{
    nf_draft *draft = nf_draft_start(field, options, error);
    if (!draft)
        return NULL;
    draft->view = view;
    return nf_draft_finish(draft, error);
}

nf_shader *nf_draft_finish(nf_draft *draft, nf_error *error)
{
    nf_chars text = NF_LIST(char, &draft->arena);
    draft->target->write(draft, &text);
    nf_list_inputs(draft);
    const char *letters = text.items;
    while (text.count > 1 && letters[text.count - 1] == '\n' && letters[text.count - 2] == '\n')
        text.count--;
    draft->shader.text = nf_chars_string(&text);
    draft->shader.length = text.count;
    if (nf_graph_check(draft->graph, error))
        return &draft->shader;
    nf_shader_free(&draft->shader);
    return NULL;
}

void nf_shader_free(nf_shader *shader)
{
    nf_draft *draft = (nf_draft *)shader;
    if (!draft)
        return;
    for (int i = 0; i < draft->texture_count; i++)
        nf_grid_free(draft->textures[i].baked);
    nf_graph_free(draft->graph);
    nf_release(&draft->arena.allocator, draft->name_table.entries);
    nf_arena_clear(&draft->scratch);
    nf_arena arena = draft->arena;
    nf_arena_clear(&arena);
}
