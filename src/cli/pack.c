// nearfield pack: a level to a world.
#include "asset.h"
#include "formula.h"
#include "options.h"
#include "report.h"
#include "sparse.h"
#include "system.h"
#include "values.h"

/// The host's `user` is the job's progress bar.
typedef struct pack_job {
    job work;
    json_t *names; ///< Of the instances' nodes.
} pack_job;

static bool read_budget(request *asked, argument given)
{
    double megabytes;
    if (!read_positive(given, "a number of megabytes, such as 64", &megabytes))
        return false;
    asked->pack.options.budget = 1e6 * megabytes;
    return true;
}

static bool read_export(request *asked, argument given)
{
    asked->pack.export_folder = given.text;
    return *given.text || refuse_value(given, "the path of a folder");
}

static const option pack_options[] = {
    {"--output", "-o", "OUT", "A .nfw file", read_output, 0},
    {"--export", NULL, "DIR",
     "Also write textures, an instance buffer, and GLSL and\n"
     "HLSL includes for your engine in this folder",
     read_export, 0},
    {"--voxel", NULL, "SIZE",
     "The side of a voxel in SCENE's units, at most (a mesh\n"
     "of s metres gets 50 * sqrt(s) along it, 16 to 512)",
     read_voxel, 0},
    {"--budget", NULL, "MB",
     "Scale all voxels until the world nearly fills this\n"
     "much memory, but make none smaller than --voxel",
     read_budget, 0},
    {"--keep-thin", NULL, NULL, "Thicken walls that fall between samples (the default)", NULL,
     offsetof(request, bake.keep_thin)},
    {"--no-keep-thin", NULL, NULL, "Do not thicken thin walls", NULL,
     offsetof(request, no_keep_thin)},
    {"--fresh", NULL, NULL, "Bake every mesh, even those that OUT already has", NULL,
     offsetof(request, pack.options.fresh)},
    {0},
};

static void name_instance(void *bar, int instance, const char *node, const char *mesh)
{
    (void)instance;
    pack_job *self = (pack_job *)((char *)bar - offsetof(pack_job, work.bar));
    json_array_append_new(self->names, report_path(*node ? node : mesh));
}

static nf_pack_options options_of(const request *asked)
{
    nf_pack_options options = asked->pack.options;
    options.voxel = asked->bake.voxel;
    options.keep_thin = !asked->no_keep_thin;
    options.time = asked->load.formula.time;
    options.on_instance = asked->json ? name_instance : NULL;
    return options;
}

static exit_status check_usage(const request *asked)
{
    if (!require_path(&pack_command, asked->input, "a SCENE") ||
        !require_path(&pack_command, asked->output, "an output") ||
        !require_distinct(asked->output, asked->input, "the input"))
        return STATUS_USAGE;
    if (asked->bake.keep_thin && asked->no_keep_thin) {
        COMPLAIN("--keep-thin and --no-keep-thin undo each other; give only one");
        return STATUS_USAGE;
    }
    nf_pack_options options = options_of(asked);
    nf_error error;
    bool is_sound =
        nf_pack_check(asked->output, &options, &error) &&
        (!asked->pack.export_folder || nf_world_export_check(asked->pack.export_folder, &error));
    return is_sound ? STATUS_DONE : complain_of(&error);
}

static exit_status open_scene(job *work)
{
    if (!nf_is_asset_path(work->asked->input))
        return job_load(work);
    if (!require_no_formula_options(work->asked))
        return STATUS_USAGE;
    exit_status status = job_choose_device(work);
    if (status != STATUS_DONE)
        return status;
    nf_load_options options = work->asked->load;
    options.host.threads = work->asked->threads;
    nf_error error;
    double start = nf_system_seconds();
    open_asset(work, options, &error);
    work->seconds.load = nf_system_seconds() - start;
    if (!work->asset)
        return complain_of(&error);
    return check_asset(work) ? STATUS_DONE : STATUS_USAGE;
}

static void print_summary(const job *work, const nf_pack_report *packed)
{
    const nf_world *world = nf_field_world(work->field);
    print_line(stderr, "Wrote %s (%s of %s, %s; %s in memory) in %s", work->asked->output,
               phrase_count((size_t)nf_world_instance_count(world), "instance").text,
               phrase_count((size_t)nf_world_volume_count(world), "volume").text,
               phrase_bytes(packed->file_bytes).text, phrase_bytes(sparse_bytes(work->field)).text,
               job_duration(work).text);
    if (work->asked->pack.export_folder)
        print_line(stderr, "  Exported textures, instances and shader includes to %s",
                   work->asked->pack.export_folder);
    if (packed->reused > 0)
        print_line(stderr, "  Baked %d, and kept %d from the old file", packed->baked,
                   packed->reused);
    if (packed->empty_nodes > 0)
        print_line(stderr, "  Left out as transparent or without area: %s",
                   phrase_count(packed->empty_nodes, "node").text);
    print_asset_choices(work, stderr);
}

static json_t *describe(const pack_job *self, const nf_pack_report *packed)
{
    const job *work = &self->work;
    json_t *asset = report_asset(work, false);
    json_object_del(asset, "cutouts"); // A volume from the old file was not cut again.
    json_t *written =
        json_pack("{s:[o], s:I, s:i, s:i, s:I, s:o}", "files", report_path(work->asked->output),
                  "bytes", (json_int_t)packed->file_bytes, "baked", packed->baked, "reused",
                  packed->reused, "empty_nodes", (json_int_t)packed->empty_nodes, "mesh", asset);
    if (work->asked->pack.export_folder)
        json_object_set_new(written, "export", report_path(work->asked->pack.export_folder));
    return report_merge(report_merge(written, report_sparse(work->field)),
                        json_pack("{s:O}", "instance_names", self->names));
}

/// The world takes the place of the job's field.
static bool write_world(job *work, const nf_pack_options *options, nf_pack_report *packed,
                        nf_error *error)
{
    const char *path = work->asked->output;
    nf_world *world = work->asset ? nf_pack(work->asset, path, options, packed, error)
                                  : nf_pack_field(work->field, path, options, packed, error);
    work->field = world ? nf_world_field(world) : NULL;
    return world;
}

static exit_status pack(pack_job *self)
{
    job *work = &self->work;
    nf_pack_options options = options_of(work->asked);
    nf_pack_report packed;
    nf_error error;
    options.host = job_begin(work, "Packing");
    bool done = write_world(work, &options, &packed, &error);
    double start = nf_system_seconds();
    const char *folder = work->asked->pack.export_folder;
    done = done &&
           (!folder || nf_world_export(nf_field_world(work->field), folder, &options.host, &error));
    job_end(work);
    if (!done)
        return work->asset ? complain_of(&error) : complain_of_job(work->asked, &error);
    work->seconds.compute = packed.compute_seconds;
    work->seconds.write = packed.write_seconds + (nf_system_seconds() - start);
    if (job_wants_summary(work))
        print_summary(work, &packed);
    return work->asked->json ? report_print(work, &pack_command, describe(self, &packed))
                             : STATUS_DONE;
}

static exit_status run(const request *asked)
{
    pack_job self = {.work.asked = asked, .names = json_array()};
    exit_status status = check_usage(asked);
    if (status == STATUS_DONE)
        status = open_scene(&self.work);
    if (status == STATUS_DONE)
        status = pack(&self);
    json_decref(self.names);
    job_free(&self.work);
    return status;
}

static const option_group groups[] = {
    {"World", pack_options},      {"Input", input_options},     {"Meshes", asset_options},
    {"Formula", formula_options}, {"General", general_options}, {0},
};

const command pack_command = {
    .name = "pack",
    .summary = "Pack a level's meshes and instances into a sparse world",
    .usage = "SCENE -o OUT.nfw",
    .description =
        "Bakes each distinct mesh of SCENE (.gltf, .glb, .fbx or another mesh file) once,\n"
        "as bricks near its surface, and places it at each of its nodes. If OUT is there\n"
        "already, only the meshes that changed are baked. Any other 3D input becomes one\n"
        "volume, and a .nfw file is kept as it is. Defaults are in parentheses.\n",
    .examples = "  nearfield pack knot.obj -o knot.nfw\n"
                "  nearfield pack knot.obj -o knot.nfw --voxel 0.05\n"
                "  nearfield pack knot.obj -o knot.nfw --budget 0.5\n"
                "  nearfield pack knot.obj -o knot.nfw --export gpu\n",
    .groups = groups,
    .run = run,
};
