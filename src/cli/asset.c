#include "asset.h"

#include "report.h"
#include "values.h"

#include <string.h>

enum { MAX_PATTERNS = 1024 };

/// In bytes: how much of a list of names a line shows, and of any one name.
enum { LIST_LENGTH = 200, NAME_LENGTH = 80 };

static bool add_pattern(nf_names *list, const char **room, argument given)
{
    if (!*given.text)
        return refuse_value(given, "the name of a node or a material");
    if (list->count == MAX_PATTERNS)
        return REFUSE("%s takes at most %d names; use a pattern with *", given.option->name,
                      MAX_PATTERNS);
    room[list->count++] = given.text;
    list->items = room;
    return true;
}

static bool read_include(request *asked, argument given)
{
    static const char *room[MAX_PATTERNS];
    return add_pattern(&asked->load.asset.include, room, given);
}

static bool read_exclude(request *asked, argument given)
{
    static const char *room[MAX_PATTERNS];
    return add_pattern(&asked->load.asset.exclude, room, given);
}

static bool read_animation(request *asked, argument given)
{
    asked->load.asset.animation = given.text;
    return *given.text || refuse_value(given, "the name of an animation");
}

static bool read_cutouts(request *asked, argument given)
{
    static const nf_cutouts modes[] = {NF_CUTOUTS_AUTO, NF_CUTOUTS_EXACT, NF_CUTOUTS_OFF};
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->load.asset.cutouts = modes[index];
    return true;
}

const option asset_options[] = {
    {"--include", NULL, "NAME",
     "Take only these nodes or materials. Repeatable; * and\n"
     "? match any (all but collision hulls and lower LODs)",
     read_include, 0},
    {"--exclude", NULL, "NAME", "Leave these nodes or materials out", read_exclude, 0},
    {"--animation", NULL, "NAME", "Pose the mesh as in this animation, at --time", read_animation,
     0},
    {"--cutouts", NULL, "auto|exact|off",
     "Cut away what a material's alpha hides. exact: to the\n"
     "texel, however many triangles that takes (auto)",
     read_cutouts, 0},
    {0},
};

void open_asset(job *work, nf_load_options options, nf_error *error)
{
    const request *asked = work->asked;
    if (!options.asset.animation && (asked->has_time || asked->timing.frames))
        options.asset.animation = "";
    options.asset.grid = &asked->bake;
    work->asset = nf_asset_open(asked->input, &options, error);
}

void load_asset(job *work, nf_load_options options, nf_error *error)
{
    open_asset(work, options, error);
    if (work->asset)
        work->field = nf_asset_field(work->asset, options.formula.time, &work->cutouts, error);
}

bool asset_problem(const job *work, size_t index, asset_line *line)
{
    if (!work->asset)
        return false;
    const nf_asset_info *info = nf_asset_describe(work->asset);
    if (index < info->missing_count) {
        snprintf(line->text, sizeof line->text, "%.200s: %.100s; what uses it counts as opaque",
                 info->missing[index].name, info->missing[index].cause);
        return true;
    }
    index -= info->missing_count;
    if (index < info->unmatched.count)
        snprintf(line->text, sizeof line->text, "no node or material is called '%.200s'",
                 info->unmatched.items[index]);
    return index < info->unmatched.count;
}

bool check_asset(const job *work)
{
    const request *asked = work->asked;
    const nf_asset_options *options = &asked->load.asset;
    const char *given = options->include.count                ? "--include"
                        : options->exclude.count              ? "--exclude"
                        : options->animation                  ? "--animation"
                        : options->cutouts != NF_CUTOUTS_AUTO ? "--cutouts"
                                                              : NULL;
    if (given && !work->asset)
        return REFUSE("%s: %s is for meshes; leave it out", asked->input, given);
    asset_line line;
    for (size_t i = 0; asked->output && !asked->quiet && asset_problem(work, i, &line); i++)
        COMPLAIN("warning: %s: %s", asked->input, line.text);
    return true;
}

static asset_line list_names(nf_names names)
{
    asset_line line = {""};
    size_t length = 0, shown = 0;
    for (; shown < names.count && length < LIST_LENGTH; shown++)
        length += (size_t)snprintf(line.text + length, sizeof line.text - length, "%s%.*s",
                                   shown ? ", " : "", NAME_LENGTH, names.items[shown]);
    if (shown < names.count)
        snprintf(line.text + length, sizeof line.text - length, " and %zu more",
                 names.count - shown);
    return line;
}

static void print_names(FILE *stream, const char *label, nf_names names)
{
    if (names.count > 0)
        print_line(stream, "  %s%s", label, list_names(names).text);
}

void print_asset_choices(const job *work, FILE *stream)
{
    if (!work->asset)
        return;
    const nf_asset_info *info = nf_asset_describe(work->asset);
    print_names(stream, "Left out as collision hulls: ", info->hulls);
    print_names(stream, "Left out as lower LODs: ", info->lods);
    print_names(stream, "Left out by name, wholly or in part: ", info->filtered);
    const nf_cutout_info *cutouts = &work->cutouts;
    nf_names materials = info->cutout_materials;
    if (cutouts->cut + cutouts->removed > 0)
        print_line(stream, "  Cut out by alpha%s%s: %s became %zu, traced to the %s",
                   materials.count ? " in " : "", list_names(materials).text,
                   phrase_count(cutouts->cut + cutouts->removed, "triangle").text, cutouts->pieces,
                   cutouts->coarse ? "voxel" : "texel");
    for (size_t i = 0; i < info->animation_count && !work->asked->timing.frames; i++)
        if (info->animations[i].plays)
            print_line(stream, "  Posed at %g s of %s, which lasts %g s",
                       work->asked->load.formula.time, info->animations[i].name,
                       info->animations[i].duration);
}

void print_asset_contents(const job *work)
{
    if (!work->asset)
        return;
    const nf_asset_info *info = nf_asset_describe(work->asset);
    print_names(stdout, "nodes      ", info->nodes);
    print_names(stdout, "materials  ", info->materials);
    for (size_t i = 0; i < info->animation_count; i++)
        print_line(stdout, "  animation  %s, %g s", info->animations[i].name,
                   info->animations[i].duration);
}

static json_t *report_names(nf_names names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < names.count; i++)
        json_array_append_new(list, report_path(names.items[i]));
    return list;
}

static json_t *report_animations(const nf_asset_info *info, bool all)
{
    json_t *list = json_array();
    for (const nf_animation *each = info->animations;
         each < info->animations + info->animation_count; each++)
        if (all || each->plays)
            json_array_append_new(list,
                                  json_pack("{s:o, s:f, s:b}", "name", report_path(each->name),
                                            "duration", each->duration, "plays", each->plays));
    return list;
}

json_t *report_asset(const job *work, bool contents)
{
    if (!work->asset)
        return json_object();
    const nf_asset_info *info = nf_asset_describe(work->asset);
    json_t *missing = json_array();
    for (size_t i = 0; i < info->missing_count; i++)
        json_array_append_new(missing,
                              json_pack("{s:o, s:o}", "name", report_path(info->missing[i].name),
                                        "cause", report_path(info->missing[i].cause)));
    json_t *left_out = json_pack("{s:o, s:o, s:o}", "hulls", report_names(info->hulls), "lods",
                                 report_names(info->lods), "by_name", report_names(info->filtered));
    const nf_cutout_info *cut = &work->cutouts;
    json_t *cutouts =
        json_pack("{s:o, s:I, s:I, s:I, s:b}", "materials", report_names(info->cutout_materials),
                  "cut", (json_int_t)cut->cut, "pieces", (json_int_t)cut->pieces, "removed",
                  (json_int_t)cut->removed, "coarse", cut->coarse);
    return json_pack("{s:o*, s:o*, s:o, s:o, s:o, s:o, s:o}", "nodes",
                     contents ? report_names(info->nodes) : NULL, "materials",
                     contents ? report_names(info->materials) : NULL, "animations",
                     report_animations(info, contents), "left_out", left_out, "unmatched",
                     report_names(info->unmatched), "cutouts", cutouts, "missing", missing);
}
