// What was found in a mesh and done about it, for `info` and the bake report.
#ifndef NF_CLI_FINDINGS_H
#define NF_CLI_FINDINGS_H

#include <jansson.h>
#include <nearfield/nearfield.h>

typedef struct findings {
    nf_repairs repairs;
    double thin_share;
    int count;
    char lines[8][160]; ///< One for each kind of fault that the mesh has.
} findings;

/// What became of walls that are too thin for the grid.
typedef enum thin_walls { WALLS_AT_RISK, WALLS_THICKENED, WALLS_KEPT, WALLS_LET_GO } thin_walls;

/// `field` must be a mesh. Walls are measured against `layout` unless it is NULL.
findings find_in_mesh(const nf_field *field, const nf_layout *layout, thin_walls walls);

json_t *report_findings(const findings *found);

#endif
