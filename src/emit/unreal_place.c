// Laying boxes out in columns, after Sugiyama, Tagawa and Toda (1981).
//
// Each box stands as far right as its readers allow, or else beside its inputs. Sweeps then move
// each towards the pins that it is wired to. The editor draws a wire straight from pin to pin,
// whatever is in the way, so a last search moves boxes wherever that leaves fewer wires crossing
// each other or passing behind a box.
#include "emit/unreal_layout.h"

#include "base/geometry.h"

#include <math.h>
#include <stdlib.h>

/// Rows start out loose, which leaves room for wires and for the search.
enum { COLUMN_GAP = 4, LOOSE_ROW_GAP = 3, ROW_GAP = 1, SWEEPS = 4 };

/// What the search weighs, beside 1 for each square that a wire climbs.
enum { CROSSING_COST = 72, HIDDEN_COST = 72 };

/// The search is for graphs that a person would read, and ends after this many comparisons.
enum { LARGEST_SEARCHED = 400, SEARCH_BUDGET = 3000000 };

typedef struct slot {
    int32_t box;
    float wanted; ///< The y that it would have alone.
} slot;

/// Neighbours in a column that push against each other, and so move as one.
typedef struct clump {
    int32_t first, count;
    double sum; ///< Of what each member wants, less the room that the column takes above it.
} clump;

typedef struct placing {
    ue_box *boxes;
    ue_wire *wires;
    int32_t wire_count, column_count;
    slot *slots;     ///< By column, and from the top down.
    int32_t *starts; ///< Each column's first slot, then the number of slots.
    clump *clumps;
    int64_t budget;
} placing;

typedef struct segment {
    int32_t x0, y0, x1, y1;
} segment;

static int32_t pin_offset(int32_t row)
{
    return 3 + 2 * row;
}

static segment wire_ends(const placing *work, int32_t index)
{
    const ue_wire *wire = &work->wires[index];
    const ue_box *from = &work->boxes[wire->from], *to = &work->boxes[wire->to];
    return (segment){from->x + from->width, from->y + pin_offset(wire->output), to->x,
                     to->y + pin_offset(index - to->first_pin)};
}

static void assign_columns(placing *work, int32_t box_count)
{
    for (int32_t i = box_count - 1; i >= 0; i--) {
        ue_box *box = &work->boxes[i];
        for (int32_t use = box->first_use; use >= 0; use = work->wires[use].next)
            box->column = nf_max_int(box->column, work->boxes[work->wires[use].to].column + 1);
        work->column_count = nf_max_int(work->column_count, box->column + 1);
    }
}

/// As far left as the box can go, if it has as many wires on that side as on the other.
static int32_t shortest_column(const placing *work, const ue_box *box)
{
    int32_t pull = 0, leftmost = INT32_MAX;
    for (int32_t use = box->first_use; use >= 0; use = work->wires[use].next)
        pull--;
    for (int32_t pin = box->first_pin; pin < box->first_pin + box->pin_count; pin++) {
        const ue_box *source = &work->boxes[nf_max_int(work->wires[pin].from, 0)];
        bool follows = source->pin_count == 0 && work->wires[source->first_use].next < 0;
        if (work->wires[pin].from < 0 || follows)
            continue;
        pull++;
        leftmost = nf_min_int(leftmost, source->column - 1);
    }
    return pull >= 0 && leftmost < INT32_MAX ? leftmost : box->column;
}

/// A box's own constants and parameters move with it.
static void shorten_wires(placing *work, int32_t box_count)
{
    for (ue_box *box = work->boxes; box < work->boxes + box_count; box++) {
        box->column = box->first_use < 0 ? 0 : shortest_column(work, box);
        for (int32_t pin = box->first_pin; pin < box->first_pin + box->pin_count; pin++) {
            if (work->wires[pin].from >= 0) {
                ue_box *source = &work->boxes[work->wires[pin].from];
                source->column = nf_max_int(source->column, box->column + 1);
            }
        }
    }
}

/// Sorts the boxes into slots, and gives each its x.
static void fill_columns(placing *work, int32_t box_count)
{
    for (int32_t column = 0; column <= work->column_count; column++)
        work->starts[column] = 0;
    for (int32_t i = 0; i < box_count; i++)
        work->starts[work->boxes[i].column]++;
    for (int32_t column = 0; column < work->column_count; column++)
        work->starts[column + 1] += work->starts[column];
    for (int32_t i = box_count - 1; i >= 0; i--)
        work->slots[--work->starts[work->boxes[i].column]] = (slot){.box = i};
    for (int32_t column = 0, right = 0; column < work->column_count; column++) {
        int32_t widest = 0;
        for (int32_t i = work->starts[column]; i < work->starts[column + 1]; i++) {
            ue_box *box = &work->boxes[work->slots[i].box];
            box->x = right - box->width;
            widest = nf_max_int(widest, box->width);
        }
        right -= widest + COLUMN_GAP;
    }
}

/// The y at which a box's wires are level on average. Short wires count for more.
static float wanted_y(const placing *work, const ue_box *box, bool heeds_inputs)
{
    float sum = 0, weights = 0;
    for (int32_t use = box->first_use; use >= 0; use = work->wires[use].next) {
        segment line = wire_ends(work, use);
        float weight = 1 / (float)(box->column - work->boxes[work->wires[use].to].column);
        sum += weight * (float)(line.y1 - line.y0);
        weights += weight;
    }
    for (int32_t pin = box->first_pin; heeds_inputs && pin < box->first_pin + box->pin_count;
         pin++) {
        if (work->wires[pin].from < 0)
            continue;
        segment line = wire_ends(work, pin);
        float span = (float)(work->boxes[work->wires[pin].from].column - box->column);
        sum += (float)(line.y0 - line.y1) / (span * span);
        weights += 1 / (span * span);
    }
    return (float)box->y + (weights > 0 ? sum / weights : 0);
}

static int compare_slots(const void *first, const void *second)
{
    const slot *a = first, *b = second;
    return a->wanted < b->wanted ? -1 : a->wanted > b->wanted ? 1 : a->box - b->box;
}

/// Gives the boxes, in their order, the places nearest to those that they want: pooling adjacent
/// violators solves this least-squares problem in one pass.
static void stack(placing *work, const slot *slots, int32_t count)
{
    clump *clumps = work->clumps;
    int32_t clump_count = 0, above = 0;
    for (int32_t i = 0; i < count; i++) {
        clump last = {i, 1, (double)slots[i].wanted - above};
        above += work->boxes[slots[i].box].height + LOOSE_ROW_GAP;
        for (; clump_count > 0; clump_count--) {
            clump upper = clumps[clump_count - 1];
            if (upper.sum * last.count <= last.sum * upper.count)
                break;
            last = (clump){upper.first, upper.count + last.count, upper.sum + last.sum};
        }
        clumps[clump_count++] = last;
    }
    above = 0;
    for (const clump *group = clumps; group < clumps + clump_count; group++) {
        int32_t top = (int32_t)floor(group->sum / group->count + 0.5);
        for (int32_t i = group->first; i < group->first + group->count; i++) {
            work->boxes[slots[i].box].y = top + above;
            above += work->boxes[slots[i].box].height + LOOSE_ROW_GAP;
        }
    }
}

static void settle_column(placing *work, int32_t column, bool heeds_inputs)
{
    slot *slots = work->slots + work->starts[column];
    int32_t count = work->starts[column + 1] - work->starts[column];
    bool is_sorted = true;
    for (int32_t i = 0; i < count; i++) {
        slots[i].wanted = wanted_y(work, &work->boxes[slots[i].box], heeds_inputs);
        is_sorted = is_sorted && (i == 0 || compare_slots(&slots[i - 1], &slots[i]) < 0);
    }
    if (!is_sorted)
        qsort(slots, (size_t)count, sizeof *slots, compare_slots);
    stack(work, slots, count);
}

/// Positive if the point is below the segment's line.
static int64_t side_of(segment line, int32_t x, int32_t y)
{
    return (int64_t)(line.x1 - line.x0) * (y - line.y0) -
           (int64_t)(line.y1 - line.y0) * (x - line.x0);
}

static bool segments_cross(segment a, segment b)
{
    return a.x0 < b.x1 && b.x0 < a.x1 && side_of(a, b.x0, b.y0) * side_of(a, b.x1, b.y1) < 0 &&
           side_of(b, a.x0, a.y0) * side_of(b, a.x1, a.y1) < 0;
}

static bool passes_behind(segment line, const ue_box *box)
{
    int32_t left = box->x, right = box->x + box->width;
    if (line.x0 >= right || line.x1 <= left)
        return false;
    bool falls = line.y1 > line.y0;
    return side_of(line, falls ? right : left, box->y) <= 0 &&
           side_of(line, falls ? left : right, box->y + box->height) >= 0;
}

/// Only wires that start to the left of a wire's end, and end to the right of its start, can meet
/// it, and only the boxes of the columns between.
static int wire_cost(placing *work, int32_t index)
{
    const ue_wire *wire = &work->wires[index];
    if (wire->from < 0)
        return 0;
    segment line = wire_ends(work, index);
    int32_t right = work->boxes[wire->to].column, left = work->boxes[wire->from].column;
    int cost = abs(line.y1 - line.y0);
    for (int32_t other = 0; other < work->wire_count; other++) {
        const ue_wire *second = &work->wires[other];
        if (second->from >= 0 && work->boxes[second->to].column < left &&
            work->boxes[second->from].column > right)
            cost += CROSSING_COST * segments_cross(line, wire_ends(work, other));
    }
    for (int32_t i = work->starts[right + 1]; i < work->starts[left]; i++)
        cost += HIDDEN_COST * passes_behind(line, &work->boxes[work->slots[i].box]);
    work->budget -= work->wire_count;
    return cost;
}

/// All of the cost that depends on where this box is.
static int box_cost(placing *work, const ue_box *box)
{
    int cost = 0;
    for (int32_t use = box->first_use; use >= 0; use = work->wires[use].next)
        cost += wire_cost(work, use);
    for (int32_t pin = 0; pin < box->pin_count; pin++)
        cost += wire_cost(work, box->first_pin + pin);
    for (int32_t i = 0; i < work->wire_count; i++) {
        const ue_wire *wire = &work->wires[i];
        if (wire->from >= 0 && work->boxes[wire->to].column < box->column &&
            work->boxes[wire->from].column > box->column)
            cost += HIDDEN_COST * passes_behind(wire_ends(work, i), box);
    }
    work->budget -= work->wire_count;
    return cost;
}

static bool has_room(const placing *work, const ue_box *box)
{
    for (int32_t i = work->starts[box->column]; i < work->starts[box->column + 1]; i++) {
        const ue_box *other = &work->boxes[work->slots[i].box];
        if (other != box && box->y < other->y + other->height + ROW_GAP &&
            other->y < box->y + box->height + ROW_GAP)
            return false;
    }
    return true;
}

static bool try_moving(placing *work, ue_box *box)
{
    static const int32_t steps[] = {2, -2, 4, -4, 7, -7, 11, -11, 16, -16, 23, -23};
    int32_t start = box->y, best = start;
    int least = box_cost(work, box);
    for (size_t i = 0; i < sizeof steps / sizeof *steps && least > 0; i++) {
        box->y = start + steps[i];
        int cost = has_room(work, box) ? box_cost(work, box) : least;
        best = cost < least ? box->y : best;
        least = nf_min_int(least, cost);
    }
    box->y = best;
    return best != start;
}

/// The link in its source's list of uses that leads to this wire.
static int32_t *link_to(const placing *work, int32_t index)
{
    int32_t *link = &work->boxes[work->wires[index].from].first_use;
    while (*link != index)
        link = &work->wires[*link].next;
    return link;
}

static void swap_pins(const placing *work, int32_t first)
{
    int32_t *links[2] = {link_to(work, first), link_to(work, first + 1)};
    *links[0] = first + 1;
    *links[1] = first;
    ue_wire kept = work->wires[first];
    work->wires[first] = work->wires[first + 1];
    work->wires[first + 1] = kept;
}

static bool try_swapping_pins(placing *work, const ue_box *box)
{
    ue_kind kind = box->node->kind;
    const ue_wire *pins = work->wires + box->first_pin;
    bool commutes = kind == UE_ADD || kind == UE_MULTIPLY || kind == UE_DOT ||
                    kind == UE_DISTANCE ||
                    ((kind == UE_MIN || kind == UE_MAX) && box->node->width == 1);
    if (!commutes || pins[0].from < 0 || pins[1].from < 0 || pins[0].from == pins[1].from)
        return false;
    int before = wire_cost(work, box->first_pin) + wire_cost(work, box->first_pin + 1);
    swap_pins(work, box->first_pin);
    if (wire_cost(work, box->first_pin) + wire_cost(work, box->first_pin + 1) < before)
        return true;
    swap_pins(work, box->first_pin);
    return false;
}

/// Lets a box and the next one below it change places.
static bool try_exchanging(placing *work, ue_box *upper)
{
    ue_box *lower = NULL;
    for (int32_t i = work->starts[upper->column]; i < work->starts[upper->column + 1]; i++) {
        ue_box *other = &work->boxes[work->slots[i].box];
        if (other->y > upper->y && (!lower || other->y < lower->y))
            lower = other;
    }
    if (!lower)
        return false;
    int before = box_cost(work, upper) + box_cost(work, lower);
    int32_t top = upper->y, middle = lower->y;
    upper->y = middle + lower->height - upper->height;
    lower->y = top;
    if (box_cost(work, upper) + box_cost(work, lower) < before)
        return true;
    upper->y = top;
    lower->y = middle;
    return false;
}

static void search(placing *work, int32_t box_count)
{
    for (bool improved = true; improved;) {
        improved = false;
        for (int32_t i = 0; i < box_count && work->budget > 0; i++) {
            ue_box *box = &work->boxes[work->slots[i].box];
            improved |= try_swapping_pins(work, box);
            improved |= try_exchanging(work, box);
            improved |= try_moving(work, box);
        }
    }
}

bool nf_ue_place(ue_layout *layout, nf_arena *arena)
{
    size_t count = (size_t)layout->box_count;
    placing work = {
        .boxes = layout->boxes,
        .wires = layout->wires,
        .wire_count = layout->wire_count,
        .slots = nf_arena_take(arena, count, sizeof(slot)),
        .starts = nf_arena_take(arena, count + 1, sizeof(int32_t)),
        .clumps = nf_arena_take(arena, count, sizeof(clump)),
        .budget = SEARCH_BUDGET,
    };
    if (!work.slots || !work.starts || !work.clumps)
        return false;
    assign_columns(&work, layout->box_count);
    shorten_wires(&work, layout->box_count);
    fill_columns(&work, layout->box_count);
    for (int32_t column = 0; column < work.column_count; column++)
        settle_column(&work, column, false);
    if (layout->box_count > LARGEST_SEARCHED)
        return true;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int32_t column = work.column_count - 1; column >= 0; column--)
            settle_column(&work, column, true);
        for (int32_t column = 0; column < work.column_count; column++)
            settle_column(&work, column, true);
    }
    search(&work, layout->box_count);
    return true;
}
