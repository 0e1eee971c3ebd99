// The steps of a repair, in order, and the state that they share. Lengths are in world units.
// Each step returns false if memory runs out or the host cancels.
#ifndef NF_MESH_MEND_H
#define NF_MESH_MEND_H

#include "base/list.h"
#include "mesh/repair.h"

typedef enum nf_face_kind {
    NF_FACE_GIVEN,
    NF_FACE_SEAM, ///< Across a crack.
    NF_FACE_LID,
} nf_face_kind;

/// A triangle of the mesh, or one that the repair adds between the mesh's vertices.
typedef struct nf_face {
    uint32_t vertices[3];
    uint32_t owner;    ///< Its part, once those are known. Before that, for a seam: its face.
    bool is_two_sided; ///< It was there both ways round.
    uint8_t kind;      ///< An nf_face_kind.
    bool is_flipped;   ///< `vertices` have been reversed.
} nf_face;

/// A face's side or, across a crack, a stretch of it in the vertices of the faces opposite.
typedef struct nf_edge {
    uint32_t from, to;
    uint32_t face;
    uint32_t next; ///< In the ring of edges that have the same ends; itself if it is alone.
} nf_edge;

typedef enum nf_role { NF_ROLE_SOLID, NF_ROLE_SHEET, NF_ROLE_NONE } nf_role;

typedef struct nf_part {
    nf_role role;
    size_t first, count; ///< Its faces, seams included and lids not.
    double volume;       ///< With its lids. Negative if it faces inwards.
    size_t openings;
    bool is_reversed; ///< Its faces and lids are to be used the other way round.
} nf_part;

typedef struct nf_mending {
    const nf_surface *given;
    nf_sign sign;
    const nf_host *host;
    nf_arena *arena; ///< Holds all that follows but the edges, which go once parts are known.
    nf_repairs *repairs;

    uint32_t *welded; ///< For each vertex, the first that is in the same place.
    nf_point *points; ///< For each vertex, and then for each corner of a filler.
    size_t point_count;
    nf_list faces;   ///< nf_face. Sorted by part once those are known.
    nf_list cards;   ///< nf_face: those that the caller flagged as sheets, which have no part.
    nf_list seams;   ///< nf_face, until they join `faces`.
    nf_list edges;   ///< nf_edge
    nf_list parts;   ///< nf_part
    nf_list lids;    ///< nf_face
    nf_list fillers; ///< nf_face: closed shapes that fill the air which sheets seal in.
} nf_mending;

/// Sets `welded`, and whether the mesh is closed, outward-facing and in need of nothing.
bool nf_check_clean(nf_mending *work, bool *is_clean);

/// Sets `points`, `faces` and `cards`, leaving out faces that are repeated or have no area.
bool nf_gather_faces(nf_mending *work, const bool *sheet_flags);

/// Sets `edges` and `seams`.
bool nf_find_edges(nf_mending *work);

/// Part of nf_find_edges: reroutes lone edges through the rims next to them, and adds seams
/// between the old route and the new. If it adds any, the rings are out of date.
bool nf_close_cracks(nf_mending *work);

/// Flips faces to agree with their neighbours, and sorts them into `parts`.
bool nf_find_parts(nf_mending *work);

/// Gives each part its role, and each solid its lids.
bool nf_close_parts(nf_mending *work);

typedef struct nf_measures {
    double area;
    nf_point area_vector;
    double volume;
    double widest_seam;
    nf_box box;
} nf_measures;

/// Volumes are taken about `origin`.
nf_measures nf_measure(const nf_mending *work, const nf_face *faces, size_t count, nf_point origin);

/// A step along a lid's outline, which runs against the faces' own edges.
typedef struct nf_link {
    uint32_t from, to;
} nf_link;

/// Lists the reverse of each edge that the faces leave uncancelled, as many times as they do.
bool nf_find_rim(const nf_face *faces, size_t count, nf_list *rim, nf_arena *scratch);

typedef struct nf_rim {
    size_t loops;
    double length;
    nf_point centre;
} nf_rim;

/// Appends lids that close a part, and measures their rim.
bool nf_make_lids(const nf_mending *work, const nf_part *part, nf_list *lids, nf_rim *rim,
                  nf_arena *scratch);

/// The closed surface of the solids as they now are, and the face behind each of its triangles.
typedef struct nf_hull {
    nf_surface surface;
    nf_face *faces; ///< In the order of the surface's triangles.
} nf_hull;

/// Decides whether each inward-facing solid is a cavity, a room, or inside out. `inward` is the
/// hull of those alone.
bool nf_nest_parts(nf_mending *work, const nf_hull *hull, const nf_hull *inward);

/// A triangle of a closed shape, and a sheet that the shape was made from.
typedef struct nf_filler {
    nf_corners corners;
    uint32_t part;
} nf_filler;

/// Appends fillers for the air that a sheet seals in against the things that it rests on.
bool nf_seat_sheets(const nf_mending *work, const nf_hull *hull, nf_list *fillers);

/// The same for the air in front of a lid.
bool nf_seat_lids(const nf_mending *work, const nf_hull *hull, nf_list *fillers);

/// Appends fillers for the volumes that sheets enclose by crossing each other.
bool nf_join_panels(const nf_mending *work, nf_list *fillers);

/// Runs the steps up to nf_close_parts on another surface, and appends the outward-facing solids,
/// with their lids, as nf_corners.
bool nf_find_solids(const nf_surface *surface, const nf_host *host, nf_list *solids);

/// For each of the hull's triangles, its part if that is convex, else NF_NOT_CONVEX. NULL on
/// failure.
const uint32_t *nf_find_convex_parts(const nf_mending *work, const nf_hull *hull);

/// Takes the role from sheets that lie within solids or on them.
bool nf_bury_sheets(nf_mending *work, const nf_hull *hull);

/// Lists, as nf_corners, what is left of the hull without its buried pieces, and closed shapes to
/// add to it that fill the hairline gaps where those lay. Both stay empty if nothing is buried.
bool nf_bury_faces(nf_mending *work, const nf_hull *hull, nf_list *skin, nf_list *mortar);

static inline nf_corners nf_face_corners(const nf_mending *work, const nf_face *face)
{
    const uint32_t *at = face->vertices;
    return (nf_corners){{work->points[at[0]], work->points[at[1]], work->points[at[2]]}};
}

static inline void nf_face_flip(nf_face *face)
{
    uint32_t kept = face->vertices[1];
    face->vertices[1] = face->vertices[2];
    face->vertices[2] = kept;
    face->is_flipped = !face->is_flipped;
}

static inline nf_face *nf_faces(const nf_mending *work)
{
    return work->faces.items;
}

static inline bool nf_faces_inwards(const nf_part *part)
{
    return part->role == NF_ROLE_SOLID && part->volume < 0;
}

static inline nf_part *nf_parts(const nf_mending *work)
{
    return work->parts.items;
}

#endif
