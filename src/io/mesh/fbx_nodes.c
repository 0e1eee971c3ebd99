#include "io/mesh/fbx_nodes.h"

#include "io/mesh/mesh_file.h"

#include <stdlib.h>

/// Of both lists. Nodes are sorted by id, and links by their parent's.
typedef struct entry {
    uint64_t id, child;
} entry;

nf_fbx_nodes nf_fbx_nodes_start(nf_arena *arena)
{
    return (nf_fbx_nodes){NF_LIST(entry, arena), NF_LIST(entry, arena)};
}

void nf_fbx_add_node(nf_fbx_nodes *all, uint64_t id)
{
    if (id != 0)
        NF_PUSH(&all->nodes, &(entry){.id = id});
}

void nf_fbx_add_link(nf_fbx_nodes *all, uint64_t child, uint64_t parent)
{
    NF_PUSH(&all->links, &(entry){parent, child});
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = ((const entry *)left)->id, b = ((const entry *)right)->id;
    return (a > b) - (a < b);
}

static const entry *find(const nf_list *list, uint64_t id)
{
    return bsearch(&(entry){.id = id}, list->items, list->count, sizeof(entry), compare_ids);
}

/// Visits a node once for each path to it, as Assimp will, and takes each visit from `allowed`.
static bool visit_children(const nf_list *links, uint64_t parent, int depth, size_t *allowed)
{
    const entry *first = links->items, *link = find(links, parent);
    while (link && link > first && link[-1].id == parent)
        link--;
    for (; link && link < first + links->count && link->id == parent; link++)
        if (depth == NF_MAX_NODE_DEPTH || (*allowed)-- == 0 ||
            !visit_children(links, link->child, depth + 1, allowed))
            return false;
    return true;
}

bool nf_fbx_check_nodes(nf_fbx_nodes *all, nf_error *error)
{
    nf_list *nodes = &all->nodes, *links = &all->links;
    if (nodes->failed || links->failed || nodes->count == 0 || links->count == 0)
        return !nodes->failed && !links->failed;
    qsort(nodes->items, nodes->count, sizeof(entry), compare_ids);
    entry *items = links->items;
    size_t kept = 0, allowed = nodes->count + NF_MAX_REPEATED_NODES;
    for (size_t i = 0; i < links->count; i++)
        if (find(nodes, items[i].child))
            items[kept++] = items[i];
    links->count = kept;
    qsort(items, kept, sizeof(entry), compare_ids);
    return visit_children(links, 0, 0, &allowed) || nf_fail_as_tangled(error);
}
