// The state of one compilation, its memory and its errors.
//
// Text becomes a graph in four steps. The preprocessor makes tokens (token.h). A skim finds where
// each function, global and struct is, and the parser reads one only when it is first used
// (syntax.h). Then the entry is run on graph nodes in place of numbers (run.h, value.h), which
// inlines calls, unrolls loops and turns branches into selects (flow.h).
//
// All memory is in the compiler's pools, so a failure jumps straight back to nf_compiler_run.
#ifndef NF_LANGUAGE_COMPILER_H
#define NF_LANGUAGE_COMPILER_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/table.h"

#include <nearfield/language.h>
#include <setjmp.h>
#include <stdnoreturn.h>

/// The limits that docs/formulas.md states.
enum {
    NF_MAX_SOURCE_BYTES = 16 << 20, ///< With everything included.
    NF_MAX_INCLUDES = 1000,
    NF_MAX_INCLUDE_DEPTH = 32,
    NF_MAX_MACRO_TOKENS = 4000000,
    NF_MAX_NESTING = 2500,
    NF_MAX_ARRAY_CELLS = 65536,
    NF_MAX_ITERATIONS = 100000,
    NF_MAX_OPEN_ITERATIONS = 4096, ///< Those whose test depends on the data.
    NF_MAX_STEPS = 10000000,
};

/// Where something stands in the text.
typedef struct nf_place {
    uint32_t offset; ///< Bytes.
    uint16_t file;   ///< Among the compiler's `files`.
} nf_place;

typedef struct nf_text_file {
    const char *path;
    const char *text; ///< Ends with a NUL, and holds no other.
    size_t length;
    bool is_library;
    bool once; ///< It said #pragma once.
} nf_text_file;

/// Small allocations, packed into an arena's blocks.
typedef struct nf_pool {
    nf_arena arena;
    char *next;
    size_t left;
} nf_pool;

typedef struct nf_pool_mark {
    nf_arena_mark top;
    char *next;
    size_t left;
} nf_pool_mark;

/// Adds an item to an NF_ARRAY that lies in the lasting pool. Its items may move.
#define NF_APPEND(c, list, item)                                                                   \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items = nf_grow_list(c, (list).items, &(list).capacity, sizeof(item));          \
        (list).items[(list).count++] = (item);                                                     \
    } while (0)

typedef struct nf_symbol nf_symbol;
typedef struct nf_type nf_type;
typedef struct nf_routine nf_routine;
typedef struct nf_region nf_region;
typedef struct nf_change nf_change;
typedef struct nf_call_frame nf_call_frame;

typedef struct nf_symbol_link {
    nf_symbol *symbol;
} nf_symbol_link;

typedef struct nf_routine_link {
    nf_routine *routine;
} nf_routine_link;

typedef struct nf_compiler {
    nf_text_options options;
    nf_graph *graph; ///< Borrowed.

    jmp_buf failed;
    nf_error error;
    nf_place at;      ///< What is being worked on: errors point here.
    nf_place call_at; ///< The user's call that led into the library.
    nf_pool lasting;
    nf_pool scratch; ///< Given back after each statement.
    int nesting;
    int steps;

    NF_ARRAY(nf_text_file) files;
    NF_ARRAY(nf_symbol_link) symbols;
    nf_table symbol_table; ///< By text, of 1 + the index.
    nf_type *basic_types;
    NF_ARRAY(nf_routine_link) routines; ///< The user's, in order.
    NF_ARRAY(nf_routine_link) library;

    bool hlsl;      ///< The code being run is HLSL: `==` on vectors gives a vector.
    bool truncates; ///< It may drop a vector's last components without saying so.
    bool has_glsl;  ///< The text names one of GLSL's own types.
    bool is_bare;   ///< The text is a function's body, and its free names are parameters.

    bool is_final; ///< A failure would be the same with a point of another dimension.

    nf_call_frame *frame;
    int initialising;     ///< How many globals are being given their first value.
    nf_node frame_number; ///< iFrame, once it has been used.

    nf_region *region; ///< The innermost.
    uint32_t serial;   ///< The last number given to a region, a merge or a walk.
    NF_ARRAY(nf_change) journal;
    /// NULL while statements run. Else they are skipped up to the end of this region.
    const nf_region *leaving;
} nf_compiler;

typedef void nf_compile_fn(nf_compiler *c, void *data);

/// Runs `work`, then frees the compiler's memory. `c` starts as zeros but for its first two
/// members.
bool nf_compiler_run(nf_compiler *c, nf_compile_fn *work, void *data, nf_error *error);

/// Ends the compilation with a message about the text at `c->at`.
noreturn void nf_refuse_as(nf_compiler *c, nf_status status, const char *format, ...)
    NF_PRINTF(3, 4);
#define nf_refuse(c, ...) nf_refuse_as(c, NF_ERROR_INPUT, __VA_ARGS__)

/// Ends the compilation with a message about the formula as a whole.
noreturn void nf_refuse_formula(nf_compiler *c, const char *format, ...) NF_PRINTF(2, 3);

/// Ends the compilation with another's error. It is put to `c->at`, unless it has an excerpt.
noreturn void nf_refuse_with(nf_compiler *c, const nf_error *cause);

/// Counts from 1.
int nf_place_line(const nf_compiler *c, nf_place place);

/// Zeroed memory that lasts as long as the compiler.
void *nf_keep(nf_compiler *c, size_t count, size_t size);

/// Uninitialised memory that lasts until the scratch pool is rewound.
void *nf_borrow(nf_compiler *c, size_t count, size_t size);

void *nf_grow_list(nf_compiler *c, const void *items, int *capacity, size_t size);

/// Formats text that lasts as long as the compiler.
char *nf_keep_text(nf_compiler *c, const char *format, ...) NF_PRINTF(2, 3);

static inline nf_pool_mark nf_mark_scratch(const nf_compiler *c)
{
    return (nf_pool_mark){c->scratch.arena.top, c->scratch.next, c->scratch.left};
}

static inline void nf_rewind_scratch(nf_compiler *c, nf_pool_mark mark)
{
    c->scratch.arena.top = mark.top;
    c->scratch.next = mark.next;
    c->scratch.left = mark.left;
}

/// Guards the stack: every recursion goes between this and nf_unnest.
void nf_nest(nf_compiler *c);

static inline void nf_unnest(nf_compiler *c)
{
    c->nesting--;
}

/// Guards time and memory: counts work against NF_MAX_STEPS, and polls the host.
void nf_spend(nf_compiler *c, int steps);

/// Returns what a builder call returned, unless the call failed.
nf_node nf_built(nf_compiler *c, nf_node node);

/// `name` as seen from the folder of the file that `c->at` is in.
const char *nf_path_from_here(nf_compiler *c, const char *name);

#endif
