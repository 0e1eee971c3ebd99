#include "io/svg/svg_variables.h"

#include "io/dictionary.h"
#include "io/xml.h"

#define SPACES " \t\r\n"

typedef struct variable_name {
    char text[64]; ///< Without its dashes. Empty if it is longer.
} variable_name;

static variable_name take_name(nf_span *text)
{
    variable_name name = {{0}};
    nf_span found = nf_span_until(text, SPACES ":;,()<>{}\"'");
    if (nf_span_length(found) < sizeof name.text)
        memcpy(name.text, found.start, nf_span_length(found));
    nf_span_skip_any(text, SPACES);
    return name;
}

/// Of nf_span, by name.
static void find_values(nf_span text, nf_dictionary *values)
{
    while (nf_span_pass(&text, "--")) {
        variable_name name = take_name(&text);
        if (!*name.text || !nf_span_skip(&text, ":") || nf_dictionary_get(values, name.text))
            continue;
        nf_span *value = nf_arena_take(values->arena, 1, sizeof *value);
        values->failed |= !value;
        if (!value)
            return;
        *value = nf_span_trim(nf_span_until(&text, ";}<\"'"));
        nf_dictionary_set(values, name.text, value);
    }
}

/// Takes what comes before the bracket that closes the call, and that bracket. Markup ends it too.
static nf_span take_fallback(nf_span *text)
{
    nf_span_skip_any(text, SPACES ",");
    nf_span fallback = *text;
    for (size_t open = 1; open > 0;) {
        fallback.end = nf_span_until(text, "()<\"").end;
        open = nf_span_skip(text, "(") ? open + 1 : nf_span_skip(text, ")") ? open - 1 : 0;
    }
    return fallback;
}

static void add_span(nf_buffer *buffer, nf_span span)
{
    nf_buffer_add(buffer, span.start, nf_span_length(span));
}

/// A value may name further variables, which may form a cycle.
static void add_resolved(nf_span text, const nf_dictionary *values, int depth, size_t most,
                         nf_buffer *resolved)
{
    enum { DEEPEST = 2 };
    static const char call[] = "var(--";
    for (nf_span rest = text; depth <= DEEPEST && resolved->size <= most && !resolved->failed &&
                              nf_span_pass(&rest, call);
         text = rest) {
        add_span(resolved, (nf_span){text.start, rest.start - strlen(call)});
        variable_name name = take_name(&rest);
        const nf_span *value = nf_dictionary_get(values, name.text);
        nf_span fallback = take_fallback(&rest);
        nf_span chosen = value ? *value : fallback;
        // One with neither stays invalid, and so is ignored.
        add_resolved(nf_span_length(chosen) > 0 ? chosen : nf_span_of("var()"), values, depth + 1,
                     most, resolved);
    }
    add_span(resolved, text);
}

bool nf_svg_resolve_variables(nf_buffer *text, size_t most, nf_error *error)
{
    nf_span all = {text->data, text->data + text->size};
    if (!nf_span_pass(&(nf_span){all.start, all.end}, "var(--"))
        return true;
    nf_arena arena = {.allocator = *text->allocator, .error = error};
    nf_dictionary values = {.arena = &arena};
    find_values(all, &values);
    nf_buffer resolved = {.allocator = text->allocator};
    add_resolved(all, &values, 0, most, &resolved);
    nf_arena_clear(&arena);
    nf_buffer_free(text);
    *text = resolved;
    return !values.failed && nf_buffer_check(text, error);
}
