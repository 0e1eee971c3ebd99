// Which of an FBX file's nodes hang from which, to see that they make a tree of a fair size.
#ifndef NF_IO_FBX_NODES_H
#define NF_IO_FBX_NODES_H

#include "base/list.h"

typedef struct nf_fbx_nodes {
    nf_list nodes, links;
} nf_fbx_nodes;

nf_fbx_nodes nf_fbx_nodes_start(nf_arena *arena);

void nf_fbx_add_node(nf_fbx_nodes *all, uint64_t id);

/// Either may be an object of another kind, and the link is then ignored. The root is 0.
void nf_fbx_add_link(nf_fbx_nodes *all, uint64_t child, uint64_t parent);

/// Fails if they loop, nest too deep or are repeated too often, or if memory ran out.
bool nf_fbx_check_nodes(nf_fbx_nodes *all, nf_error *error);

#endif
