#include "findings.h"

#include "text.h"

/// Smaller shares of the surface are not worth a line.
#define NOTABLE_SHARE 0.005

static void add_count(findings *found, size_t count, const char *noun, const char *outcome)
{
    if (count > 0)
        snprintf(found->lines[found->count++], sizeof *found->lines, "%s%s",
                 phrase_count(count, noun).text, outcome);
}

static void add_share(findings *found, double share, const char *outcome)
{
    if (share >= NOTABLE_SHARE)
        snprintf(found->lines[found->count++], sizeof *found->lines, "%.0f%% of the surface %s",
                 100 * share, outcome);
}

findings find_in_mesh(const nf_field *field, const nf_layout *layout, thin_walls walls)
{
    static const char *const outcomes[] = {
        "is too thin for the grid; use --keep-thin or a higher --res",
        "is too thin for the grid, and was thickened",
        "is too thin for the grid, and may have lost detail; a higher --res keeps it",
        "is too thin for the grid, and may have holes; use a higher --res",
    };
    findings found = {.repairs = nf_mesh_repairs(field),
                      .thin_share = layout ? nf_mesh_thin_share(field, layout) : 0};
    const nf_repairs *repairs = &found.repairs;
    add_count(&found, repairs->degenerate_triangles, "degenerate triangle", ", left out");
    add_count(&found, repairs->duplicate_triangles, "repeated triangle", ", left out");
    add_count(&found, repairs->flipped_triangles, "flipped triangle", ", turned outwards");
    add_count(&found, repairs->cracked_edges, "edge", " along cracks or T-junctions, joined");
    add_count(&found, repairs->openings, "opening", ", closed with a lid");
    add_count(&found, repairs->sheets, "sheet", ", taken as a shell");
    add_share(&found, repairs->buried_share, "is buried in solids, and does not count");
    add_share(&found, found.thin_share, outcomes[walls]);
    return found;
}

json_t *report_findings(const findings *found)
{
    const nf_repairs *repairs = &found->repairs;
    const struct {
        const char *name;
        size_t count;
    } counts[] = {{"parts", repairs->parts},
                  {"sheets", repairs->sheets},
                  {"openings", repairs->openings},
                  {"open_edges", repairs->open_edges},
                  {"cracked_edges", repairs->cracked_edges},
                  {"flipped_triangles", repairs->flipped_triangles},
                  {"duplicate_triangles", repairs->duplicate_triangles},
                  {"degenerate_triangles", repairs->degenerate_triangles}};
    json_t *report = json_object();
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        json_object_set_new(report, counts[i].name, json_integer((json_int_t)counts[i].count));
    json_object_set_new(report, "buried_share", json_real(repairs->buried_share));
    json_object_set_new(report, "thin_share", json_real(found->thin_share));
    return report;
}
