#include "formula/chain.h"

#include "base/list.h"

#include <stdlib.h>

enum {
    NO_STEP = -1,
    MOST_COPIED_STEPS = 1 << 22,
    /// Links repeat the steps that they share. That pays if they are this many times shorter than
    /// the tape, or if they hardly lengthen it.
    SHORT_LINK = 8,
    /// A longer link keeps the tape's order, which needs fewer registers.
    LONGEST_REORDERED = 128,
    INDEX_BITS = 22, ///< Enough for an unfused tape.
};

/// A link whose steps are still in the tape.
typedef struct sketch {
    nf_step join;
    nf_operand so_far; ///< For NF_REPLACE: the step that stands for the value so far.
} sketch;

/// What a step has in common with its like in another link.
typedef struct form {
    uint32_t height, hash;
} form;

typedef struct chaining {
    const nf_tape *tape;
    nf_chaining how;
    nf_arena *store;
    form *forms;
    double *weights; ///< The steps behind each, with shared ones counted at each use.
    int *visits;     ///< The last walk that met each step.
    int walk;
    nf_operand *found, *places; ///< Room for each step.
    uint64_t *keys;
    nf_list sketches; ///< From the last link to the first.
} chaining;

static double weight_of(const chaining *work, nf_operand operand)
{
    return operand < 0 ? 0 : work->weights[operand];
}

static form form_of(const chaining *work, nf_operand operand)
{
    return operand < 0 ? (form){0} : work->forms[operand];
}

/// With its operands in the order of their forms, if that order is free.
static nf_step spell(const chaining *work, nf_operand at)
{
    nf_step step = work->tape->steps[at];
    bool commutes = step.code == NF_ADD || step.code == NF_MULTIPLY || step.code == NF_MIN ||
                    step.code == NF_MAX;
    if (commutes && work->how == NF_CHAIN_ALIKE &&
        form_of(work, step.in[0]).hash < form_of(work, step.in[1]).hash)
        step = (nf_step){step.code, .in = {step.in[1], step.in[0], step.in[2]}};
    return step;
}

static void weigh(chaining *work)
{
    for (int i = 0; i < NF_FIRST_STEP; i++) {
        work->weights[i] = 1;
        work->forms[i] = (form){0, (uint32_t)i + 1};
    }
    for (int i = NF_FIRST_STEP; i < work->tape->count; i++) {
        nf_step step = spell(work, i);
        form own = {0, step.code};
        double sum = 1;
        for (int k = 0; k < 3; k++) {
            form operand = form_of(work, step.in[k]);
            sum += weight_of(work, step.in[k]);
            own.height = operand.height < own.height ? own.height : operand.height + 1;
            own.hash = nf_pcg_hash(own.hash) + operand.hash;
        }
        work->weights[i] = nf_min(sum, 1e300);
        work->forms[i] = own;
    }
}

static void add_sketch(chaining *work, nf_code code, nf_operand term, nf_operand smoothing,
                       nf_operand so_far)
{
    nf_step join = {.code = (uint8_t)code, .in = {term, smoothing, NF_ZERO_CONSTANT}};
    NF_PUSH(&work->sketches, &(sketch){join, so_far});
}

/// Whether the walk meets this step for the first time.
static bool visit(chaining *work, nf_operand step)
{
    bool is_new = work->visits[step] != work->walk;
    work->visits[step] = work->walk;
    return is_new;
}

/// Makes links of the leaves of a tree of minima or of maxima, but returns the heaviest leaf.
static nf_operand split_extreme(chaining *work, nf_operand root)
{
    const nf_step *steps = work->tape->steps;
    nf_code code = steps[root].code;
    nf_operand heaviest = root;
    int pending = 0;
    work->walk++;
    work->found[pending++] = root;
    while (pending > 0) {
        const nf_step *step = &steps[work->found[--pending]];
        for (int k = 0; k < 2; k++) {
            nf_operand in = step->in[k], leaf = in;
            if (in >= 0 && !visit(work, in))
                continue;
            if (in >= NF_FIRST_STEP && steps[in].code == code) {
                work->found[pending++] = in;
                continue;
            }
            if (heaviest == root || weight_of(work, in) > weight_of(work, heaviest)) {
                leaf = heaviest;
                heaviest = in;
            }
            if (leaf != root)
                add_sketch(work, code, leaf, NF_ZERO_CONSTANT, NO_STEP);
        }
    }
    return heaviest;
}

/// Makes the links that end in a step, and returns the value so far before them. Returns the step
/// itself if it cannot be split.
static nf_operand split(chaining *work, nf_operand at)
{
    const nf_step *step = &work->tape->steps[at];
    if (step->code == NF_MIN || step->code == NF_MAX)
        return split_extreme(work, at);
    int heavy = weight_of(work, step->in[1]) > weight_of(work, step->in[0]);
    if (step->code == NF_SMOOTH_MIN && step->in[2] < 0) {
        add_sketch(work, NF_SMOOTH_MIN, step->in[!heavy], step->in[2], NO_STEP);
        return step->in[heavy];
    }
    heavy = weight_of(work, step->in[2]) > weight_of(work, step->in[heavy]) ? 2 : heavy;
    if (weight_of(work, step->in[heavy]) < 0.6 * (work->weights[at] - 1))
        return at;
    add_sketch(work, NF_REPLACE, at, NF_ZERO_CONSTANT, step->in[heavy]);
    return step->in[heavy];
}

/// Follows the heaviest operands down from the result, until too little is left to be worth
/// pruning. The chain starts below the last join on that way.
static void sketch_chain(chaining *work)
{
    enum { LIGHTEST_SPLIT = 96, LONGEST_DETOUR = 16 };
    nf_operand at = work->tape->results[0], first = at;
    size_t kept = 0;
    for (int detour = 0; weight_of(work, at) >= LIGHTEST_SPLIT && detour < LONGEST_DETOUR;) {
        nf_operand before = split(work, at);
        if (before == at || work->sketches.failed)
            break;
        const sketch *all = work->sketches.items;
        at = before;
        if (work->sketches.count > kept && all[work->sketches.count - 1].join.code == NF_REPLACE) {
            detour++;
        } else {
            first = at;
            kept = work->sketches.count;
            detour = 0;
        }
    }
    work->sketches.count = kept;
    add_sketch(work, NF_MIN, first, NF_ZERO_CONSTANT, NO_STEP);
}

/// Lists in `found` the steps of the tape that a link needs, and returns how many.
static int gather(chaining *work, const sketch *link)
{
    work->walk++;
    int count = 0;
    for (int next = -1; next < count; next++) {
        const nf_step *step = next < 0 ? &link->join : &work->tape->steps[work->found[next]];
        for (int k = 0; k < 3; k++)
            if (step->in[k] >= NF_FIRST_STEP && step->in[k] != link->so_far &&
                visit(work, step->in[k]))
                work->found[count++] = step->in[k];
    }
    return count;
}

static bool repays_copying(chaining *work)
{
    size_t length = (size_t)work->tape->count, total = 0;
    size_t most = length * nf_max_size(2, work->sketches.count / SHORT_LINK);
    most = nf_min_size(most, MOST_COPIED_STEPS);
    for (size_t i = 0; i < work->sketches.count && total <= most; i++)
        total += (size_t)gather(work, (const sketch *)work->sketches.items + i);
    return total <= most;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/// Puts the found steps after their operands, in an order that like links share.
static void sort_found(chaining *work, int count)
{
    for (int i = 0; i < count; i++) {
        form own = count <= LONGEST_REORDERED ? work->forms[work->found[i]] : (form){0};
        uint64_t rank = (uint64_t)own.height << 20 | nf_pcg_hash(own.hash) >> 12;
        work->keys[i] = rank << INDEX_BITS | (uint64_t)work->found[i];
    }
    qsort(work->keys, (size_t)count, sizeof *work->keys, compare_keys);
    for (int i = 0; i < count; i++)
        work->found[i] = (nf_operand)(work->keys[i] & ((1 << INDEX_BITS) - 1));
}

/// A link's steps, as a kind of their own. They are NULL on failure.
static nf_link_kind copy_steps(chaining *work, const sketch *link)
{
    int count = gather(work, link);
    sort_found(work, count);
    nf_link_kind own = {.count = NF_FIRST_OF_LINK + count + 1};
    nf_step *steps = nf_arena_take(work->store, (size_t)own.count, sizeof *steps);
    for (int i = 0; steps && i <= count; i++) {
        nf_step step = i < count ? spell(work, work->found[i]) : link->join;
        own.hash = own.hash * 31 + step.code;
        for (int k = 0; k < 3; k++) {
            if (step.in[k] >= NF_FIRST_STEP)
                step.in[k] = step.in[k] == link->so_far ? NF_SO_FAR : work->places[step.in[k]];
            own.hash = own.hash * 31 + (uint32_t)nf_max_int(step.in[k], -1);
        }
        steps[NF_FIRST_OF_LINK + i] = step;
        if (i < count)
            work->places[work->found[i]] = NF_FIRST_OF_LINK + i;
    }
    own.steps = steps;
    return own;
}

static bool are_alike(const nf_link_kind *a, const nf_link_kind *b)
{
    bool alike = a->hash == b->hash && a->count == b->count;
    for (int i = NF_FIRST_OF_LINK; alike && i < a->count; i++) {
        alike = a->steps[i].code == b->steps[i].code;
        for (int k = 0; k < 3; k++)
            alike &= nf_max_int(a->steps[i].in[k], -1) == nf_max_int(b->steps[i].in[k], -1);
    }
    return alike;
}

/// Returns NULL on failure.
static nf_link_kind *find_kind(nf_chain *chain, nf_link_kind own, nf_arena *store)
{
    for (int i = 0; i < chain->kind_count; i++)
        if (are_alike(&chain->kinds[i], &own))
            return &chain->kinds[i];
    own.loose = nf_arena_zeros(store, (size_t)own.count, 1);
    if (!own.loose)
        return NULL;
    chain->kind_steps += own.count - NF_FIRST_OF_LINK;
    chain->kinds[chain->kind_count] = own;
    return &chain->kinds[chain->kind_count++];
}

/// `is_set_up` points past a flag for each constant, as a tape's constants do.
static void loosen(nf_link_kind *kind, const nf_step *steps, const bool *is_set_up)
{
    for (int i = NF_FIRST_OF_LINK; i < kind->count; i++) {
        for (int k = 0; k < 3; k++) {
            nf_operand in = steps[i].in[k];
            if (in < 0 && (is_set_up[in] || in != kind->steps[i].in[k]))
                kind->loose[i] |= (uint8_t)(1 << k);
        }
    }
}

static const bool *flag_set_up_constants(const nf_lowered *whole, nf_arena *store)
{
    nf_operand least = NF_FAR_CONSTANT;
    for (int i = 0; i < whole->tape.count; i++)
        for (int k = 0; k < 3; k++)
            least =
                nf_min_int(least, nf_min_int(whole->tape.steps[i].in[k], whole->tape.results[k]));
    for (int i = 0; i < whole->setup_count; i++)
        least = nf_min_int(least, whole->setup[i].out);
    size_t count = (size_t)-least;
    bool *flags = nf_arena_zeros(store, count, sizeof *flags);
    if (!flags)
        return NULL;
    flags += count;
    for (int i = 0; i < whole->setup_count; i++)
        flags[whole->setup[i].out] = true;
    return flags;
}

static bool make_links(chaining *work, nf_chain *chain, const nf_lowered *whole, int most_steps)
{
    size_t count = work->sketches.count;
    const bool *is_set_up = flag_set_up_constants(whole, work->store);
    chain->links = nf_arena_take(work->store, count, sizeof *chain->links);
    chain->kinds = nf_arena_take(work->store, count, sizeof *chain->kinds);
    if (!is_set_up || !chain->links || !chain->kinds || work->sketches.failed)
        return false;
    while (count-- > 0 && chain->kind_steps <= most_steps) {
        nf_link_kind own = copy_steps(work, (const sketch *)work->sketches.items + count);
        nf_link_kind *kind = own.steps ? find_kind(chain, own, work->store) : NULL;
        if (!kind)
            return false;
        loosen(kind, own.steps, is_set_up);
        chain->links[chain->count++] = (nf_link){own.steps, (int)(kind - chain->kinds)};
    }
    return true;
}

bool nf_chain_make(nf_chain *chain, nf_tape source, const nf_lowered *whole, nf_chaining how,
                   int most_steps, nf_arena *store)
{
    if (how == NF_CHAIN_ALIKE && !nf_tape_unfuse(&source, store))
        return false;
    const nf_tape *tape = &source;
    size_t count = (size_t)tape->count;
    chaining work = {.tape = tape, .how = how, .store = store, .sketches = NF_LIST(sketch, store)};
    work.weights = nf_arena_take(store, count, sizeof *work.weights);
    work.visits = nf_arena_zeros(store, count, sizeof *work.visits);
    work.found = nf_arena_take(store, count, sizeof *work.found);
    work.places = nf_arena_take(store, count, sizeof *work.places);
    work.forms = nf_arena_take(store, count, sizeof *work.forms);
    work.keys = nf_arena_take(store, count, sizeof *work.keys);
    if (!work.forms || !work.keys || !work.weights || !work.visits || !work.found || !work.places)
        return false;
    weigh(&work);
    *chain = (nf_chain){.constants = tape->constants};
    if (how == NF_CHAIN_WHOLE) {
        nf_step all = {NF_REPLACE, .in = {NF_ZERO_CONSTANT, NF_ZERO_CONSTANT, NF_ZERO_CONSTANT}};
        memcpy(all.in, tape->results, (size_t)tape->result_count * sizeof *all.in);
        NF_PUSH(&work.sketches, &(sketch){all, NO_STEP});
        return make_links(&work, chain, whole, most_steps);
    }
    sketch_chain(&work);
    if (!repays_copying(&work)) {
        work.sketches.count = 0;
        add_sketch(&work, NF_MIN, tape->results[0], NF_ZERO_CONSTANT, NO_STEP);
    }
    return make_links(&work, chain, whole, most_steps);
}
