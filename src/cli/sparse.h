// Sparse volumes and worlds, in words and in reports.
#ifndef NF_CLI_SPARSE_H
#define NF_CLI_SPARSE_H

#include "command.h"

#include <jansson.h>

/// A new object: `band`, `bricks` and `memory_bytes`.
json_t *report_bricks(const nf_bricks_info *info);

/// Whether the field is a sparse volume or a world.
bool is_sparse(const nf_field *field);

/// The rest are for such a field. This is the bytes in its volumes.
size_t sparse_bytes(const nf_field *field);

/// A new object.
json_t *report_sparse(const nf_field *field);

/// `info`'s first line, and what it prints after the bounds.
void print_sparse_heading(const char *path, const nf_field *field);
void print_sparse_details(const nf_field *field);

#endif
