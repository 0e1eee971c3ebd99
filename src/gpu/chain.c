// Printing a formula's kernels, sending its links, and pruning them.
#include "formula/formula.h"
#include "gpu/formula.h"

enum {
    /// Of all kinds of link, and of the attribute. A driver takes too long to build more.
    MOST_PRINTED_STEPS = 8000,
    /// In steps. Past these, calls keep the build short: one for each step's range, and one for
    /// each of the places at which a picture reads the formula.
    MOST_INLINE_BOUNDS = 320,
    MOST_INLINE_VALUES = 320,
    MOST_LEVELS = 16,
    MOST_CELLS = 1 << 21,
    USUAL_LIST = 96, ///< The pool has room for so many links in each cell.
    /// Levels run one after another, so pruning starts at the finest one at which each compute unit
    /// has no more than this many links to bound.
    FIRST_LEVEL_LINKS = 1 << 16,
};

int nf_gpu_formula_steps(const nf_field *field)
{
    if (!nf_field_is_formula(field))
        return 0;
    const nf_tape *tape = &((const nf_formula_view *)field)->distance.tape;
    return tape->field_count == 0 ? tape->count : 0;
}

/// False if the formula is not for the card, or memory runs out.
static bool make_chains(nf_gpu_chain *chain, const nf_field *field, nf_gpu_use use, nf_arena *store)
{
    const nf_formula_view *view = (const nf_formula_view *)field;
    const nf_lowered *attribute = &view->whole->attribute;
    *chain = (nf_gpu_chain){.band = view->distance.band, .dimension = field->dimension};
    if (!nf_chain_make(&chain->distance, view->distance.tape, &view->whole->distance,
                       nf_gpu_use_draws(use) ? NF_CHAIN_ALIKE : NF_CHAIN_EXACT, MOST_PRINTED_STEPS,
                       store))
        return false;
    if (use == NF_GPU_TO_PAINT &&
        (attribute->tape.field_count > 0 ||
         !nf_chain_make(&chain->attribute, attribute->tape, attribute, NF_CHAIN_WHOLE, 0, store)))
        return false;
    return chain->distance.kind_steps + chain->attribute.kind_steps <= MOST_PRINTED_STEPS &&
           chain->distance.kind_count <= 1 << NF_KIND_BITS;
}

static const char *linkage(bool is_inline)
{
    return is_inline ? "static inline" : "static __attribute__((noinline))";
}

static const char *print_kernels(const nf_gpu_chain *chain, const nf_field *field, nf_gpu_use use,
                                 nf_arena *scratch)
{
    bool draws = nf_gpu_use_draws(use);
    nf_chars text = NF_LIST(char, scratch);
    nf_put(&text, draws ? "" : NF_GPU_EXACT);
    int steps = chain->distance.kind_steps;
    nf_put_format(&text, "#define NF_BOUND_LINKAGE %s\n#define NF_VALUE_LINKAGE %s\n",
                  linkage(steps <= MOST_INLINE_BOUNDS), linkage(steps <= MOST_INLINE_VALUES));
    nf_put_format(&text,
                  "#define NF_IS_PRUNED %d\n#define NF_HAS_GRADIENTS %d\n"
                  "#define NF_ATTRIBUTE_WIDTH %d\n#include \"gpu/flavours.cl\"\n",
                  chain->distance.count > 1, use == NF_GPU_TO_SLOPE,
                  use != NF_GPU_TO_PAINT                   ? 0
                  : field->attribute == NF_ATTRIBUTE_COLOR ? 3
                                                           : 1);
    if (chain->distance.count > 1) {
        nf_put_links(&text, &chain->distance, "bounded", "bound_link");
        nf_put(&text, "#include \"gpu/prune.cl\"\n");
    }
    nf_put_links(&text, &chain->distance, "plain", "run_link");
    if (use == NF_GPU_TO_SLOPE)
        nf_put_links(&text, &chain->distance, "dual", "slope_link");
    if (use == NF_GPU_TO_PAINT)
        nf_put_links(&text, &chain->attribute, "several", "run_attribute");
    nf_put_format(&text, "#include \"gpu/formula_%s.cl\"\n",
                  draws                   ? "scene"
                  : use == NF_GPU_TO_BAKE ? "fill"
                                          : "points");
    const char *whole = nf_chars_string(&text);
    return text.failed ? NULL : whole;
}

const char *nf_gpu_write_formula(const nf_field *field, nf_gpu_use use, nf_arena *scratch)
{
    nf_gpu_chain chain;
    return make_chains(&chain, field, use, scratch) ? print_kernels(&chain, field, use, scratch)
                                                    : NULL;
}

/// Each cell of a level is divided so many times along an axis.
static int split_of(const nf_gpu_chain *chain, int axis)
{
    return chain->dimension == 3 ? 4 : axis < 2 ? 8 : 1;
}

static nf_cell_level parents_of(const nf_gpu_chain *chain, nf_cell_level level)
{
    level.first += (int)nf_product(level.count);
    for (int axis = 0; axis < 3; axis++) {
        level.count[axis] =
            (int)nf_groups((size_t)level.count[axis], (size_t)split_of(chain, axis));
        level.side[axis] *= split_of(chain, axis);
    }
    return level;
}

static void make_room(nf_gpu_task *task, nf_gpu_chain *chain, const int cells[3])
{
    nf_cell_level level = {{cells[0], cells[1], cells[2]}, .first = 1};
    size_t links = (size_t)chain->distance.count, groups = 0;
    do {
        level = parents_of(chain, level);
        groups += nf_product(level.count);
    } while (nf_product(level.count) > 1);
    size_t wanted = links > 1 ? groups * NF_GPU_GROUP * (nf_min_size(links, USUAL_LIST) + 1) : 0;
    // A coarse level has few cells, but long lists.
    wanted += links > 1 ? links * nf_min_size(groups * NF_GPU_GROUP, 4096) : 0;
    wanted = nf_min_size(wanted, nf_gpu_capacity(task, 2 * sizeof(cl_uint), sizeof(cl_uint)));
    chain->capacity = (cl_uint)(1 + links + wanted);
    chain->pool = nf_gpu_buffer(task, chain->capacity * sizeof(cl_uint));
    chain->cells = nf_gpu_buffer(task, (links > 1 ? (size_t)level.first : 1) * sizeof(cl_uint2));
}

static void send_links(nf_gpu_task *task, nf_gpu_chain *chain)
{
    const nf_chain *distance = &chain->distance;
    nf_list floats = NF_LIST(float, &task->scratch);
    cl_uint *list = nf_arena_take(&task->scratch, (size_t)distance->count, sizeof *list);
    for (int i = 0; list && i < distance->count; i++) {
        task->is_given_up |= floats.count / 4 > UINT32_MAX >> NF_KIND_BITS;
        list[i] = (cl_uint)(floats.count / 4 << NF_KIND_BITS) | (cl_uint)distance->links[i].kind;
        nf_list_link_constants(&floats, distance, &distance->links[i]);
    }
    chain->attribute_start = (cl_uint)(floats.count / 4);
    if (chain->attribute.count > 0)
        nf_list_link_constants(&floats, &chain->attribute, chain->attribute.links);
    chain->constants = nf_gpu_upload(task, floats.items, floats.count * sizeof(float));
    if (distance->count > 1)
        nf_gpu_write(task, chain->pool, sizeof *list, list, (size_t)distance->count * sizeof *list);
}

nf_gpu_chain *nf_gpu_chain_begin(nf_gpu_task *task, const nf_field *field, nf_gpu_use use,
                                 const int cells[3])
{
    nf_gpu_chain *chain = nf_arena_take(&task->scratch, 1, sizeof *chain);
    bool is_possible = nf_gpu_use_draws(use) || task->gpu->rounds_exactly;
    const char *text = is_possible && chain && make_chains(chain, field, use, &task->scratch)
                           ? print_kernels(chain, field, use, &task->scratch)
                           : NULL;
    task->is_given_up = !text;
    if (!text)
        return NULL;
    chain->program = nf_gpu_build(task, text);
    make_room(task, chain, cells);
    send_links(task, chain);
    return nf_gpu_ok(task) && !task->is_given_up ? chain : NULL;
}

nf_cell_level nf_gpu_chain_prune(nf_gpu_task *task, const nf_gpu_chain *chain, nf_slicing slices,
                                 cl_mem bounds, int side)
{
    nf_cell_level levels[MOST_LEVELS] = {{.side = {side, side, side}, .first = 1}};
    for (int axis = 0; axis < 3; axis++)
        levels[0].count[axis] = (int)nf_groups((size_t)slices.count[axis], (size_t)side);
    cl_uint links = (cl_uint)chain->distance.count;
    if (links == 1)
        return levels[0];
    size_t most = (size_t)task->gpu->report.info.compute_units * FIRST_LEVEL_LINKS / links;
    int top = 0;
    do {
        levels[top + 1] = parents_of(chain, levels[top]);
        top++;
    } while (nf_product(levels[top].count) > 1 && nf_product(levels[top - 1].count) > most);
    levels[top].first = 0;

    NF_GPU_RUN(task, chain->program, "clear_cells", 1, NF_ARG(chain->pool), NF_ARG(chain->cells),
               NF_ARG(links));
    for (int i = top; i > 0; i--)
        NF_GPU_RUN(task, chain->program, "prune_cells", nf_product(levels[i].count) * NF_GPU_GROUP,
                   NF_CHAIN_ARGS(chain), NF_ARG(chain->capacity), NF_ARG(slices), NF_ARG(bounds),
                   NF_ARG(levels[i]), NF_ARG(levels[i - 1]), NF_ARG(chain->band));
    return levels[0];
}

/// The thinnest slices are about cubes, and a flat box gets room above and below it.
static nf_warp choose_warp(const nf_box *box, int dimension, double cells)
{
    enum { MOST_SLICES = 256 };
    nf_warp warp = {.count = {1, 1, 1}};
    double reach[3], volume = 1, longest = nf_max(nf_box_longest_side(box), 1e-12);
    for (int axis = 0; axis < dimension; axis++) {
        reach[axis] = 0.6 * nf_max(nf_box_side(box, axis), longest / 3);
        volume *= sqrt(reach[axis]);
    }
    for (int axis = 0; axis < dimension; axis++) {
        double count = sqrt(reach[axis]) * pow(cells / volume, 1.0 / dimension);
        warp.count[axis] = 4 * (int)nf_clamp(count / 4 + 0.5, 1, MOST_SLICES / 4.0);
        // Else a slice would be too thin for floats to find.
        double centre = nf_box_centre(box).at[axis];
        reach[axis] = nf_max(reach[axis], fabs(centre) / 1024);
        warp.scale[axis] = (float)(1 / reach[axis]);
        warp.shift[axis] = (float)(-centre / reach[axis]);
    }
    return warp;
}

/// The coordinate at which so many slices lie below.
static float unwarp(const nf_warp *warp, int axis, double slices)
{
    double u = 2 * slices / warp->count[axis] - 1;
    if (warp->count[axis] == 1)
        return 0;
    if (fabs(u) >= 1)
        return (float)copysign(NF_WARP_REACH, u);
    return (float)((u / sqrt(1 - u * u) - warp->shift[axis]) / warp->scale[axis]);
}

nf_gpu_chain *nf_gpu_chain_in_space(nf_gpu_task *task, const nf_field *field, nf_gpu_use use,
                                    const nf_box *box, double reads, nf_warp *warp)
{
    const double overlap = 1.0 / 256; // Of a slice, for the card's rounding.
    double cells = nf_min(reads / 128, 256.0 * nf_gpu_formula_steps(field));
    *warp = choose_warp(box, field->dimension, nf_clamp(cells, 64, MOST_CELLS));
    nf_gpu_chain *chain = nf_gpu_chain_begin(task, field, use, warp->count);
    if (!chain || chain->distance.count == 1)
        return chain;
    nf_list bounds = NF_LIST(float, &task->scratch);
    nf_slicing slices;
    for (int axis = 0; axis < 3; axis++) {
        slices.count[axis] = warp->count[axis];
        slices.lows[axis] = (int)bounds.count;
        for (int i = 0; i < warp->count[axis]; i++)
            NF_PUSH(&bounds, &(float){unwarp(warp, axis, i - overlap)});
        slices.highs[axis] = (int)bounds.count;
        for (int i = 0; i < warp->count[axis]; i++)
            NF_PUSH(&bounds, &(float){unwarp(warp, axis, i + 1 + overlap)});
    }
    cl_mem sent = nf_gpu_upload(task, bounds.items, bounds.count * sizeof(float));
    warp->first = nf_gpu_chain_prune(task, chain, slices, sent, 1).first;
    return chain;
}
