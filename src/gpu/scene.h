// Fields that the card can draw.
//
// A scene's kernels define what picture.cl asks for, and then include it.
#ifndef NF_GPU_SCENE_H
#define NF_GPU_SCENE_H

#include "gpu/source.h"
#include "gpu/volume.h"
#include "render/marcher.h"

enum { NF_MOST_SCENE_ARGUMENTS = 24 };

typedef struct nf_gpu_stage {
    cl_program program;
    /// For NF_SCENE_INPUTS, and then zeros. They point into the task's scratch.
    nf_gpu_argument arguments[NF_MOST_SCENE_ARGUMENTS];
    double effort;   ///< How much longer a ray may take than in a light scene: 1 or more.
    bool casts_rays; ///< It has a `see` of its own for samples.cl, and no bundles.
} nf_gpu_stage;

typedef struct nf_gpu_scene {
    /// As that of nf_gpu_source.
    bool (*accepts)(const nf_field *field, double rays, nf_gpu_cost *cost);
    nf_gpu_write_fn *write;
    /// Puts the field on the card.
    void (*begin)(nf_gpu_task *task, const nf_picture_job *job, nf_gpu_use use, double rays,
                  nf_gpu_stage *stage);
} nf_gpu_scene;

/// Of floats.
nf_volume nf_gpu_volume_of(const nf_layout *layout, nf_point origin);

extern const nf_gpu_scene nf_gpu_formula_scene, nf_gpu_volume_scene, nf_gpu_mesh_scene,
    nf_gpu_level_scene;

#endif
