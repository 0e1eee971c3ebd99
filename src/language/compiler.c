#include "language/compiler.h"

#include "base/parallel.h"
#include "base/utf8.h"
#include "language/flow.h"
#include "language/library.h"
#include "language/run.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
// A block for each request, so that the sanitizer sees an overrun of any of them.
#define POOL_BLOCK 0
#else
#define POOL_BLOCK ((size_t)16 << 10)
#endif

enum {
    STEPS_PER_POLL = 1 << 16,
    EXCERPT_BEFORE = 70, ///< Bytes of a long line that are shown before the caret.
    EXCERPT_BYTES = 110,
};

static void *take(nf_compiler *c, nf_pool *pool, size_t bytes)
{
    bytes = (bytes + 7) & ~(size_t)7;
    if (bytes >= pool->left) {
        pool->left = bytes > POOL_BLOCK ? bytes : POOL_BLOCK;
        pool->next = nf_arena_take(&pool->arena, 1, pool->left);
        if (!pool->next)
            longjmp(c->failed, 1);
    }
    void *memory = pool->next;
    pool->next += bytes;
    pool->left -= bytes;
    return memory;
}

void *nf_keep(nf_compiler *c, size_t count, size_t size)
{
    return memset(take(c, &c->lasting, count * size), 0, count * size);
}

void *nf_borrow(nf_compiler *c, size_t count, size_t size)
{
    return take(c, &c->scratch, count * size);
}

void *nf_grow_list(nf_compiler *c, const void *items, int *capacity, size_t size)
{
    size_t bytes = (size_t)*capacity * size;
    *capacity = *capacity ? *capacity * 2 : 4;
    void *grown = take(c, &c->lasting, (size_t)*capacity * size);
    return bytes ? memcpy(grown, items, bytes) : grown;
}

char *nf_keep_text(nf_compiler *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = take(c, &c->lasting, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

int nf_place_line(const nf_compiler *c, nf_place place)
{
    const char *text = c->files.items[place.file].text;
    int line = 1;
    for (uint32_t i = 0; i < place.offset; i++)
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return line;
}

static int count_characters(const char *start, const char *end)
{
    int count = 0;
    for (; start < end; start++)
        count += !nf_utf8_continues(*start);
    return count;
}

/// Shows the line around `spot`, with a caret under that. Returns its column.
static int write_excerpt(nf_error *error, const char *text, const char *spot)
{
    const char *line = spot;
    while (line > text && line[-1] != '\n' && line[-1] != '\r')
        line--;
    const char *start = spot - line > EXCERPT_BEFORE ? spot - EXCERPT_BEFORE : line;
    while (start < spot && nf_utf8_continues(*start))
        start++;
    int length = (int)strcspn(start, "\r\n");
    if (length > EXCERPT_BYTES)
        for (length = EXCERPT_BYTES; length && nf_utf8_continues(start[length]);)
            length--;
    snprintf(error->excerpt, sizeof error->excerpt, "%.*s\n%*s^", length, start,
             count_characters(start, spot), "");
    for (int i = 0; i < length; i++)
        if ((unsigned char)error->excerpt[i] < ' ')
            error->excerpt[i] = ' ';
    return count_characters(line, spot) + 1;
}

void nf_refuse_as(nf_compiler *c, nf_status status, const char *format, ...)
{
    char cause[sizeof c->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    nf_place place = c->at;
    char inside[128] = "";
    if (c->files.items[place.file].is_library && !c->files.items[c->call_at.file].is_library) {
        snprintf(inside, sizeof inside, " (in the library's %s, line %d)",
                 c->files.items[place.file].path, nf_place_line(c, place));
        place = c->call_at;
    }
    const nf_text_file *file = &c->files.items[place.file];
    int column = write_excerpt(&c->error, file->text, file->text + place.offset);
    nf_error located;
    nf_error_set(&located, status, "%s:%d:%d: %s%s", file->path, nf_place_line(c, place), column,
                 cause, inside);
    memcpy(located.excerpt, c->error.excerpt, sizeof located.excerpt);
    c->error = located;
    longjmp(c->failed, 1);
}

void nf_refuse_formula(nf_compiler *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    c->error = (nf_error){.status = NF_ERROR_INPUT};
    vsnprintf(c->error.message, sizeof c->error.message, format, arguments);
    va_end(arguments);
    nf_error_locate(&c->error, c->files.items[c->call_at.file].path);
    longjmp(c->failed, 1);
}

void nf_refuse_with(nf_compiler *c, const nf_error *cause)
{
    if (!cause->excerpt[0])
        nf_refuse_as(c, cause->status == NF_ERROR_ARGUMENT ? NF_ERROR_INPUT : cause->status, "%s",
                     cause->message);
    c->error = *cause;
    longjmp(c->failed, 1);
}

void nf_nest(nf_compiler *c)
{
    if (++c->nesting > NF_MAX_NESTING)
        nf_refuse_as(c, NF_ERROR_LIMIT,
                     "brackets, blocks, calls or macros are nested more than %d deep; use "
                     "variables for the inner parts",
                     NF_MAX_NESTING);
}

void nf_spend(nf_compiler *c, int steps)
{
    int before = c->steps;
    c->steps += steps;
    if (c->steps / STEPS_PER_POLL == before / STEPS_PER_POLL)
        return;
    if (c->steps > NF_MAX_STEPS)
        nf_refuse_as(c, NF_ERROR_LIMIT,
                     "unrolling the loops and inlining the calls takes more than the limit of %d "
                     "steps; use fewer iterations, or op_repeat for copies of a shape",
                     NF_MAX_STEPS);
    if (!nf_host_continues(&c->options.formula.host, &c->error))
        longjmp(c->failed, 1);
}

/// Out of line, so that its nf_error is not in the frames of deep recursions.
__attribute__((noinline)) static noreturn void refuse_for_graph(nf_compiler *c)
{
    nf_error cause;
    nf_graph_check(c->graph, &cause);
    nf_refuse_with(c, &cause);
}

nf_node nf_built(nf_compiler *c, nf_node node)
{
    if (!node)
        refuse_for_graph(c);
    return node;
}

const char *nf_path_from_here(nf_compiler *c, const char *name)
{
    const char *here = c->files.items[c->at.file].path;
    int folder = 0;
    bool is_absolute = name[0] == '/' || (name[0] && name[1] == ':');
    for (int i = 0; here[i] && !is_absolute; i++)
        if (here[i] == '/' || here[i] == '\\')
            folder = i + 1;
    char *path = nf_keep_text(c, "%.*s%s", folder, here, name);
    // Every system takes a slash, and files written on Windows have the other.
    for (char *letter = path + folder; *letter; letter++)
        if (*letter == '\\')
            *letter = '/';
    return path;
}

static bool attempt(nf_compiler *c, nf_compile_fn *work, void *data)
{
    if (setjmp(c->failed))
        return false;
    nf_types_start(c);
    nf_symbols_start(c);
    nf_builtins_start(c);
    nf_library_start(c);
    c->region = nf_keep(c, 1, sizeof *c->region);
    c->frame = nf_keep(c, 1, sizeof *c->frame);
    work(c, data);
    return true;
}

bool nf_compiler_run(nf_compiler *c, nf_compile_fn *work, void *data, nf_error *error)
{
    c->lasting.arena.allocator = c->options.formula.host.allocator;
    c->lasting.arena.error = &c->error;
    c->scratch.arena = c->lasting.arena;
    bool done = attempt(c, work, data);
    nf_arena_clear(&c->lasting.arena);
    nf_arena_clear(&c->scratch.arena);
    if (!done && error)
        *error = c->error;
    return done;
}
