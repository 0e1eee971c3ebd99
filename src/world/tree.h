// A binary tree of boxes that stays balanced as its leaves come and go.
//
// A new leaf goes where it adds the least surface area (Goldsmith and Salmon, 1987), and AVL
// rotations bound the height, so no order of insertion makes a search slow or its stack overflow.
#ifndef NF_WORLD_TREE_H
#define NF_WORLD_TREE_H

#include "base/geometry.h"

#define NF_NO_NODE (-1)

/// An AVL tree of NF_MAX_INSTANCES leaves is at most 35 high.
#define NF_TREE_STACK 48

typedef struct nf_tree_node {
    nf_box box;
    int parent;
    int children[2]; ///< Not used in a leaf.
    int height;      ///< 0 in a leaf.
} nf_tree_node;

/// Its owner keeps two nodes for each item. The leaf of item i is node 2i, and the odd nodes are
/// the branches. Starts as NF_EMPTY_TREE.
typedef struct nf_tree {
    nf_tree_node *nodes;
    int root;
    int spare;    ///< The first of the branches that were given back, linked by `parent`.
    int branches; ///< How many have ever been used.
} nf_tree;

#define NF_EMPTY_TREE ((nf_tree){.root = NF_NO_NODE, .spare = NF_NO_NODE})

void nf_tree_insert(nf_tree *tree, int item, const nf_box *box);
void nf_tree_remove(nf_tree *tree, int item);

/// A walk from the root, in which the caller chooses the branches to open.
typedef struct nf_walk {
    const nf_tree *tree;
    int count;
    int pending[NF_TREE_STACK];
} nf_walk;

static inline void nf_walk_start(nf_walk *walk, const nf_tree *tree)
{
    walk->tree = tree;
    walk->count = tree->root != NF_NO_NODE;
    walk->pending[0] = tree->root;
}

/// NULL at the end.
static inline const nf_tree_node *nf_walk_next(nf_walk *walk)
{
    return walk->count > 0 ? &walk->tree->nodes[walk->pending[--walk->count]] : NULL;
}

/// Visits a branch's children next, starting with child `first`.
static inline void nf_walk_open(nf_walk *walk, const nf_tree_node *branch, int first)
{
    walk->pending[walk->count++] = branch->children[1 - first];
    walk->pending[walk->count++] = branch->children[first];
}

static inline int nf_walk_item(const nf_walk *walk, const nf_tree_node *leaf)
{
    return (int)((leaf - walk->tree->nodes) / 2);
}

/// The square of the distance between two boxes: 0 if they meet.
static inline double nf_box_gap_squared(const nf_box *a, const nf_box *b)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double gap = nf_max(nf_max(a->min[axis] - b->max[axis], b->min[axis] - a->max[axis]), 0);
        sum += gap * gap;
    }
    return sum;
}

/// Opens a branch, starting with the child that is nearer to `box`.
static inline void nf_walk_open_near(nf_walk *walk, const nf_tree_node *branch, const nf_box *box)
{
    const nf_tree_node *nodes = walk->tree->nodes;
    nf_walk_open(walk, branch,
                 nf_box_gap_squared(&nodes[branch->children[1]].box, box) <
                     nf_box_gap_squared(&nodes[branch->children[0]].box, box));
}

#endif
