// The report that --json prints. Each json_t is a new reference, or NULL if memory ran out.
#ifndef NF_CLI_REPORT_H
#define NF_CLI_REPORT_H

#include "job.h"

#include <jansson.h>

/// Call it before any JSON is made. A report that then lacks a part for want of memory is refused.
void report_watch_memory(void);

/// A file name as a string, even if it is not UTF-8.
json_t *report_path(const char *path);

json_t *report_vector(const double *vector, int dimension);
/// `min` and `max`.
json_t *report_box(nf_box box, int dimension);

/// `size`, `bounds`, `voxel` and `encoding`.
json_t *report_grid(const nf_grid_info *info);

/// One object with the members of both, which it takes over.
json_t *report_merge(json_t *first, json_t *second);

/// Prints `details`, which it takes over, among the members that every report has.
exit_status report_print(const job *work, const command *chosen, json_t *details);

/// Its two halves.
json_t *report_make(const job *work, const command *chosen, json_t *details);
exit_status report_dump(json_t *report);

/// The side of a cell along one axis, in the field's units.
double cell_side(const nf_layout *layout, int axis);

#endif
