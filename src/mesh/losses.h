// How far a winding number can fall along the straight paths from a point. A path crosses each
// face once at most, and only one that has its back to the point takes anything away. A convex part
// takes 1 at most, and nothing if any of its faces looks at the point, which is then outside it.
#ifndef NF_MESH_LOSSES_H
#define NF_MESH_LOSSES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/// In place of a part's number: it is not known to be convex.
#define NF_NOT_CONVEX UINT32_MAX

enum { NF_LOSS_SLOTS = 1024 };
enum { NF_PART_UNSEEN, NF_PART_AROUND, NF_PART_AWAY };

/// A part that finds its slot taken counts as not convex.
typedef struct nf_losses {
    int64_t most;
    uint8_t states[NF_LOSS_SLOTS];
    uint32_t parts[NF_LOSS_SLOTS];
} nf_losses;

static inline void nf_losses_start(nf_losses *losses)
{
    losses->most = 0;
    memset(losses->states, NF_PART_UNSEEN, sizeof losses->states);
}

/// Counts a face that the paths may cross.
static inline void nf_losses_add(nf_losses *losses, uint32_t part, bool shows_back)
{
    uint32_t slot = part % NF_LOSS_SLOTS;
    int state = losses->states[slot];
    if (part == NF_NOT_CONVEX || (state != NF_PART_UNSEEN && losses->parts[slot] != part)) {
        losses->most += shows_back;
        return;
    }
    bool is_around = shows_back && state != NF_PART_AWAY;
    losses->most += is_around - (state == NF_PART_AROUND);
    losses->states[slot] = is_around ? NF_PART_AROUND : NF_PART_AWAY;
    losses->parts[slot] = part;
}

/// Whether a part is convex, and all its faces so far have had their backs to the point.
static inline bool nf_losses_is_around(const nf_losses *losses, uint32_t part)
{
    uint32_t slot = part % NF_LOSS_SLOTS;
    return losses->states[slot] == NF_PART_AROUND && losses->parts[slot] == part;
}

#endif
