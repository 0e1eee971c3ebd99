#include "world/tree.h"

#include <stdlib.h>

static double area(const nf_box *box)
{
    double x = nf_box_side(box, 0), y = nf_box_side(box, 1), z = nf_box_side(box, 2);
    return x * y + y * z + z * x;
}

static double joint_area(const nf_box *a, const nf_box *b)
{
    nf_box both = *a;
    nf_box_merge(&both, b);
    return area(&both);
}

static void refit(nf_tree *tree, int index)
{
    nf_tree_node *branch = &tree->nodes[index];
    nf_tree_node *left = &tree->nodes[branch->children[0]];
    nf_tree_node *right = &tree->nodes[branch->children[1]];
    left->parent = right->parent = index;
    branch->box = left->box;
    nf_box_merge(&branch->box, &right->box);
    branch->height = 1 + nf_max_int(left->height, right->height);
}

/// Hangs `successor` where `old` hangs.
static void replace(nf_tree *tree, int old, int successor)
{
    int parent = tree->nodes[old].parent;
    tree->nodes[successor].parent = parent;
    if (parent == NF_NO_NODE)
        tree->root = successor;
    else
        tree->nodes[parent].children[tree->nodes[parent].children[1] == old] = successor;
}

/// Swaps a branch's child with a grandchild on the other side, if that is needed for balance, or
/// keeps the balance and shrinks the tree.
static void rotate(nf_tree *tree, int index)
{
    nf_tree_node *nodes = tree->nodes;
    int *children = nodes[index].children;
    int lean = nodes[children[1]].height - nodes[children[0]].height;
    double best = lean < -1 || lean > 1 ? -INFINITY : 0;
    int best_side = -1, best_raised = 0;
    for (int side = 0; side < 2; side++) {
        const nf_tree_node *branch = &nodes[children[side]], *lowered = &nodes[children[1 - side]];
        for (int raised = 0; branch->height > 0 && raised < 2; raised++) {
            const nf_tree_node *kept = &nodes[branch->children[1 - raised]];
            int height = 1 + nf_max_int(kept->height, lowered->height);
            bool balanced = abs(kept->height - lowered->height) < 2 &&
                            abs(height - nodes[branch->children[raised]].height) < 2;
            double gain = area(&branch->box) - joint_area(&kept->box, &lowered->box);
            if (balanced && gain > best) {
                best = gain;
                best_side = side;
                best_raised = raised;
            }
        }
    }
    if (best_side < 0)
        return;
    int *grandchild = &nodes[children[best_side]].children[best_raised];
    int lowered = children[1 - best_side];
    children[1 - best_side] = *grandchild;
    *grandchild = lowered;
    refit(tree, children[best_side]);
}

static void repair_upwards(nf_tree *tree, int index)
{
    for (; index != NF_NO_NODE; index = tree->nodes[index].parent) {
        rotate(tree, index);
        refit(tree, index);
    }
}

/// What the tree grows by, at least, at and below `node` if the box goes there.
static double growth(const nf_tree_node *node, const nf_box *box)
{
    return joint_area(&node->box, box) - (node->height > 0 ? area(&node->box) : 0);
}

static int choose_sibling(const nf_tree *tree, const nf_box *box)
{
    int index = tree->root;
    while (tree->nodes[index].height > 0) {
        const int *children = tree->nodes[index].children;
        const nf_tree_node *left = &tree->nodes[children[0]], *right = &tree->nodes[children[1]];
        double by_left = growth(left, box), by_right = growth(right, box);
        bool goes_right =
            by_left == by_right ? area(&right->box) < area(&left->box) : by_right < by_left;
        index = children[goes_right];
    }
    return index;
}

static int take_branch(nf_tree *tree)
{
    int branch = tree->spare;
    if (branch == NF_NO_NODE)
        return 2 * tree->branches++ + 1;
    tree->spare = tree->nodes[branch].parent;
    return branch;
}

void nf_tree_insert(nf_tree *tree, int item, const nf_box *box)
{
    int leaf = 2 * item;
    tree->nodes[leaf] = (nf_tree_node){.box = *box, .parent = NF_NO_NODE};
    if (tree->root == NF_NO_NODE) {
        tree->root = leaf;
        return;
    }
    int sibling = choose_sibling(tree, box), branch = take_branch(tree);
    tree->nodes[branch] = (nf_tree_node){.children = {sibling, leaf}};
    replace(tree, sibling, branch);
    repair_upwards(tree, branch);
}

void nf_tree_remove(nf_tree *tree, int item)
{
    int leaf = 2 * item, branch = tree->nodes[leaf].parent;
    if (branch == NF_NO_NODE) {
        tree->root = NF_NO_NODE;
        return;
    }
    const int *children = tree->nodes[branch].children;
    int sibling = children[children[0] == leaf];
    replace(tree, branch, sibling);
    tree->nodes[branch].parent = tree->spare;
    tree->spare = branch;
    repair_upwards(tree, tree->nodes[sibling].parent);
}
