#include "steps.h"

#include "report.h"

#include <math.h>
#include <stdarg.h>

/// A list being made, and the facts that its steps quote.
typedef struct guide {
    step_list list;
    const nf_bake_report *baked;
    const nf_encoding *encoding;
    bool flat, is_float, normalized;
    const char *unit;
    phrase low, centre, size; ///< Of the texture's box.
} guide;

static void add(guide *to, const char *format, ...) PRINTF_LIKE(2, 3);

static void add(guide *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->list.lines[to->list.count++], sizeof to->list.lines[0], format, arguments);
    va_end(arguments);
}

nf_box texture_box(const nf_bake_report *baked)
{
    const nf_layout *layout = &baked->info.layout;
    nf_box box = layout->bounds;
    if (baked->columns)
        box.max[2] += (baked->columns * baked->rows - layout->size[2]) * cell_side(layout, 2);
    return box;
}

/// "(1, 2, 3)": low * min + high * max, without the dust that rounding leaves in place of a zero.
static phrase phrase_blend(nf_box box, double low, double high)
{
    double at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = low * box.min[axis] + high * box.max[axis];
        if (fabs(at[axis]) < 1e-7 * (box.max[axis] - box.min[axis]))
            at[axis] = 0;
    }
    phrase result;
    snprintf(result.text, sizeof result.text, "(%.7g, %.7g, %.7g)", at[0], at[1], at[2]);
    return result;
}

static void add_lookup(guide *to)
{
    if (!to->flat)
        add(to, "In a shader, sample it at (local position - %s) / %s.", to->low.text,
            to->size.text);
}

static void add_decoding(guide *to)
{
    const nf_encoding *encoding = to->encoding;
    const char *value = encoding->type == NF_SDF ? "red" : "median(red, green, blue)";
    if (encoding->offset != 0)
        add(to, "The distance in %s is (0.5 - %s) * %.7g.", to->unit, value, -encoding->scale);
    else if (encoding->scale != 1)
        add(to, "The distance in %s is %s * %.7g.", to->unit, value, encoding->scale);
    else
        add(to, "The distance in %s is %s, negative inside.", to->unit, value);
}

static const char *unreal_compression(const nf_encoding *encoding)
{
    if (encoding->type != NF_SDF)
        return encoding->format == NF_FORMAT_U8 ? "VectorDisplacementmap" : "HDR";
    return encoding->format == NF_FORMAT_F32   ? "Single Float"
           : encoding->format == NF_FORMAT_F16 ? "Half Float"
                                               : "Grayscale";
}

static void guide_unreal(guide *to)
{
    const int *size = to->baked->info.layout.size;
    if (to->baked->columns)
        add(to,
            "Import it, right-click it and choose Create Volume Texture. Set Tile Size X to %d "
            "and Y to %d.",
            size[0], size[1]);
    else if (to->flat)
        add(to, "Drag it into the Content Browser.");
    else
        add(to, "Drag it into the Content Browser of 5.1 or later. For an older one, bake a .png.");
    add(to,
        "Turn sRGB off. Set Compression Settings to %s, Mip Gen Settings to %s and tiling to "
        "Clamp.",
        unreal_compression(to->encoding),
        to->baked->levels > 1 ? "LeaveExistingMips" : "NoMipmaps");
    add_lookup(to);
    add_decoding(to);
    if (to->flat)
        add(to, "For a material that draws it, give it to 'nearfield shader' with --target "
                "unreal-nodes --material.");
}

static void guide_unity(guide *to)
{
    const nf_bake_report *baked = to->baked;
    const int *size = baked->info.layout.size;
    if (baked->columns)
        add(to, "Copy it into Assets. Set Texture Shape to 3D, Columns to %d and Rows to %d.",
            baked->columns, baked->rows);
    else if (to->flat)
        add(to, "Copy it into Assets.");
    else
        add(to,
            "With the Visual Effect Graph package installed, copy it into Assets. Set Wrap Mode "
            "to Clamp.");
    if (baked->columns || to->flat)
        add(to,
            "Turn sRGB and mipmaps off. Set Wrap Mode to Clamp, Non-Power of 2 and Compression "
            "to None, and Max Size to %.0f or more.",
            fmax(size[0] * fmax(baked->columns, 1), size[1] * fmax(baked->rows, 1)));
    // VFX Graph reads floats, negative inside, over the longest side.
    if (!to->flat && to->is_float && to->encoding->scale > 0 && to->normalized)
        add(to,
            "In a VFX Graph's distance field block, set Field Transform's centre to %s and its "
            "size to %s.",
            to->centre.text, to->size.text);
    add_lookup(to);
    add_decoding(to);
}

static void guide_godot(guide *to)
{
    add(to, "Copy it into the project together with its " NF_IMPORT_SUFFIX " file.");
    if (!to->flat && to->is_float && to->encoding->scale == 1)
        add(to,
            "Give the model a GPUParticlesCollisionSDF3D child with Position %s, Size %s and "
            "this Texture.",
            to->centre.text, to->size.text);
    add_lookup(to);
    add_decoding(to);
}

static void guide_three(guide *to)
{
    if (to->flat) {
        add(to, "Load a .png with TextureLoader, or a .ktx2 with KTX2Loader. Keep colorSpace at "
                "NoColorSpace.");
    } else {
        add(to,
            "Load it with KTX2Loader, after detectSupport(renderer). It gives a Data3DTexture.");
        add(to, "Set minFilter and magFilter to LinearFilter.");
    }
    if (to->encoding->format == NF_FORMAT_U16)
        add(to, "Its loaders do not keep u16 texels: prefer a .ktx2 file of f16.");
    add_lookup(to);
    add_decoding(to);
}

static void guide_blender(guide *to)
{
    if (to->flat) {
        add(to, "Open it in an Image Texture node, and set Color Space to Non-Color.");
        add_decoding(to);
        return;
    }
    add(to, "Choose Add > Volume > Import OpenVDB, with the 3D cursor at the origin.");
    add(to, "For a surface, give any mesh a Volume to Mesh modifier with this volume, Grid Name "
            "'surface' and Threshold 0.");
}

static void guide_houdini(guide *to)
{
    if (to->flat) {
        add(to, "Load it with a File COP, with no conversion of colour space.");
        add_decoding(to);
        return;
    }
    add(to, "Load it with a File SOP. It is a level set called 'surface', in metres.");
    add(to, "For polygons, add a Convert VDB SOP.");
}

/// A wrong guess would put the texture in the wrong place, so say what was guessed.
static void add_assumptions(guide *to, nf_space stated)
{
    bool up = stated.axes[0] == 0, unit = stated.unit == 0;
    if (!to->flat && (up || unit))
        add(to, "The input was taken to be %s%s%s. If it is not, bake again with %s%s%s.",
            unit ? "in metres" : "", up && unit ? " and " : "", up ? "y-up" : "",
            unit ? "--source-unit" : "", up && unit ? " or " : "", up ? "--source-up" : "");
}

step_list list_steps(const job *work, const nf_bake_report *baked)
{
    static void (*const guides[])(guide *) = {
        [NF_ENGINE_UNREAL] = guide_unreal,   [NF_ENGINE_UNITY] = guide_unity,
        [NF_ENGINE_GODOT] = guide_godot,     [NF_ENGINE_THREE] = guide_three,
        [NF_ENGINE_BLENDER] = guide_blender, [NF_ENGINE_HOUDINI] = guide_houdini};
    const request *asked = work->asked;
    nf_format format = baked->info.encoding.format;
    int dimension = nf_field_dimension(work->field);
    nf_box box = texture_box(baked);
    guide made = {.baked = baked,
                  .encoding = &baked->info.encoding,
                  .flat = dimension == 2,
                  .is_float = format == NF_FORMAT_F32 || format == NF_FORMAT_F16,
                  .normalized = asked->bake.normalize,
                  .unit = dimension == 2                                   ? "the input's units"
                          : asked->texture.save.engine == NF_ENGINE_UNREAL ? "centimetres"
                                                                           : "metres",
                  .low = phrase_blend(box, 1, 0),
                  .centre = phrase_blend(box, 0.5, 0.5),
                  .size = phrase_blend(box, -1, 1)};
    if (nf_engine_imports(asked->texture.save.engine, asked->output, dimension)) {
        guides[asked->texture.save.engine](&made);
    } else {
        add(&made, "Load it with code of your own, or bake a %s file, which it imports.",
            nf_engine_extension(asked->texture.save.engine, dimension));
        add_lookup(&made);
        add_decoding(&made);
    }
    add_assumptions(&made, nf_field_space(work->field));
    return made.list;
}
