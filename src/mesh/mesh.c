// Making and measuring meshes.
#include "base/error.h"
#include "field/layout.h"
#include "mesh/thin.h"
#include "mesh/view.h"

typedef struct mesh {
    nf_mesh_view view;
    nf_arena store; ///< Holds this struct too.
    nf_surface given;
    nf_repaired repaired;
} mesh;

static void destroy(nf_field *field)
{
    nf_arena store = ((mesh *)field)->store;
    nf_arena_clear(&store);
}

static const nf_field_methods methods = {.sample = nf_mesh_sample,
                                         .sample_outside = nf_mesh_sample_outside,
                                         .fill = nf_mesh_fill,
                                         .bound = nf_mesh_bound,
                                         .restrict_to = nf_mesh_restrict,
                                         .fit_cells = nf_mesh_fit,
                                         .destroy = destroy};

nf_mesh_options nf_mesh_defaults(void)
{
    return (nf_mesh_options){.sign = NF_SIGN_AUTO};
}

static void make_view(mesh *made, const nf_mesh_options *options)
{
    nf_mesh_view *view = &made->view;
    *view =
        (nf_mesh_view){.field = {.methods = &methods, .dimension = 3, .bounds = made->given.bounds},
                       .mesh = &made->repaired};
    view->field.is_distance = true;
    if (options->sign != NF_SIGN_NONE)
        view->thickness = options->thickness > 0 ? options->thickness : -1;
    const nf_surface *sheets = &made->repaired.sheets;
    if (sheets->counts[0] > 0 && view->thickness > 0) {
        nf_box grown = nf_box_grown(sheets->bounds, 3, view->thickness / 2);
        nf_box_merge(&view->field.bounds, &grown);
    }
    nf_bake_options defaults = nf_bake_defaults();
    nf_layout layout;
    bool has_grid = nf_choose_layout(&view->field, &defaults, &layout, NULL); // A point has none.
    nf_mesh_view_layer(view, has_grid ? nf_layout_cell(&layout) : 0);
}

nf_field *nf_mesh_create(nf_triangles triangles, const nf_mesh_options *options, nf_error *error)
{
    nf_mesh_options chosen = options ? *options : nf_mesh_defaults();
    if (!(chosen.thickness >= 0 && chosen.thickness <= NF_MAX_COORDINATE)) {
        nf_error_set(error, NF_ERROR_ARGUMENT,
                     "the thickness is %g; it must be above 0 and below %g", chosen.thickness,
                     NF_MAX_COORDINATE);
        return NULL;
    }
    nf_arena store = {.allocator = chosen.host.allocator, .error = error};
    mesh *made = nf_arena_take(&store, 1, sizeof *made);
    if (!made || !nf_surface_build(&made->given, triangles, &chosen.host, &store) ||
        !nf_repair(&made->given, triangles.sheets, chosen.sign, &chosen.host, &store,
                   &made->repaired)) {
        nf_arena_clear(&store);
        return NULL;
    }
    made->store = store;
    made->store.error = NULL;
    make_view(made, &chosen);
    return &made->view.field;
}

bool nf_field_is_mesh(const nf_field *field)
{
    return field && field->methods == &methods;
}

bool nf_mesh_describe(const nf_field *field, nf_mesh_info *info, nf_error *error)
{
    if (!nf_field_is_mesh(field))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field is not a mesh");
    const mesh *whole = (const mesh *)field;
    *info = (nf_mesh_info){.triangles = whole->given.counts[0]};
    for (size_t triangle = 0; triangle < info->triangles; triangle++) {
        nf_corners corners = nf_surface_corners(&whole->given, triangle);
        nf_point vector = nf_area_vector(&corners);
        info->area += nf_length(vector);
        info->volume += nf_dot(vector, nf_minus(corners.at[0], whole->given.origin)) / 3;
    }
    return true;
}

nf_repairs nf_mesh_repairs(const nf_field *field)
{
    return nf_field_is_mesh(field) ? ((const mesh *)field)->repaired.repairs : (nf_repairs){0};
}

double nf_mesh_thin_share(const nf_field *field, const nf_layout *layout)
{
    if (!nf_field_is_mesh(field))
        return 0;
    const mesh *whole = (const mesh *)field;
    double cell = nf_layout_cell(layout);
    double skin = nf_surface_area(&whole->repaired.skin);
    double sheets = nf_surface_area(&whole->repaired.sheets);
    double thin = nf_mesh_view_loses_sheets(&whole->view, cell) ? sheets : 0;
    if (skin > 0)
        thin += skin * nf_thin_share(&whole->repaired, NF_THIN_CELLS * cell);
    return thin > 0 ? thin / (skin + sheets) : 0;
}
