#include "emit/names.h"

#include "base/ascii.h"
#include "emit/target.h"

enum { LONGEST_NAME = 60, LONGEST_TEXT = 80 };

/// Words of C's family, and the functions that patterns and templates call.
static const char common_words[] =
    " abs acos all any asin asm atan atan2 auto bool break case cast ceil char clamp class const"
    " continue cos cosh cross default defined discard distance do dot double else enum exp exp2"
    " extern false float floor for fract fwidth goto half if in inline inout int length log log2 "
    "long"
    " main max min mix namespace normalize operator out pow private public register return round"
    " saturate select short sign signed sin sinh sizeof smoothstep sqrt static step struct switch"
    " tan tanh template texture this true trunc typedef uint uniform union unsigned using void"
    " volatile while lane_mask linear_to_srgb srgb_to_linear ";

/// Each is a type when a digit follows: float3, mat2x2, vec4f, sampler2DArray.
static const char type_stems[] =
    " bool bvec char dmat double dvec dword f fixed float fvec half hvec i iimage image int"
    " isampler ivec long mat min real sampler short texture Texture u uchar uimage uint ulong"
    " usampler ushort uvec vec ";

static const char *const reserved_starts[] = {"gl_",    "GL_", "webgl_", "_webgl_", "SV_",
                                              "unity_", "nf_", "NF_",    "lanes"};

static bool is_listed(const char *words, const char *name, size_t length)
{
    for (const char *at = words; at && (at = strchr(at, *name)); at++) {
        if (at[-1] == ' ' && strncmp(at, name, length) == 0 && at[length] == ' ')
            return true;
    }
    return false;
}

static bool is_type(const char *name)
{
    size_t stem = strcspn(name, "0123456789");
    // f1 and u2 are everyday names. Only f16, u32 and their kin are types.
    bool has_size = stem > 1 ? name[stem] : strlen(name) == 3;
    return has_size && !strchr(name, '_') && is_listed(type_stems, name, stem);
}

bool nf_name_is_reserved(const nf_draft *draft, const char *name)
{
    const nf_language *language = draft->target->language;
    size_t length = strlen(name);
    bool is_capitals = !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") && name[length - 1] != '_';
    return is_listed(common_words, name, length) || is_listed(language->reserved, name, length) ||
           is_listed(draft->target->reserved, name, length) || is_type(name) ||
           (is_capitals && draft->target->reserves_capitals);
}

static bool starts_as_reserved(const nf_draft *draft, const char *name)
{
    for (size_t i = 0; i < sizeof reserved_starts / sizeof *reserved_starts; i++) {
        if (nf_starts_with(name, reserved_starts[i]))
            return true;
    }
    size_t length = strlen(draft->options.prefix);
    return strncmp(name, draft->options.prefix, length) == 0 && name[length] == '_';
}

static uint32_t hash_of(const char *name, int scope)
{
    return nf_hash_add(nf_hash_text(name, strlen(name)), (uint32_t)scope);
}

static bool is_in_scope(const nf_draft *draft, const char *name, int scope)
{
    const nf_taken_name *names = draft->names.items;
    uint32_t hash = hash_of(name, scope), tried = 0;
    for (int32_t found; (found = nf_table_next(&draft->name_table, hash, &tried));) {
        if (names[found - 1].scope == scope && strcmp(names[found - 1].text, name) == 0)
            return true;
    }
    return false;
}

bool nf_name_is_taken(const nf_draft *draft, const char *name, int scope)
{
    return is_in_scope(draft, name, NF_GLOBAL_SCOPE) ||
           (scope != NF_GLOBAL_SCOPE && is_in_scope(draft, name, scope));
}

/// Each run of other characters becomes one underscore, as GLSL reserves names with two in a row.
static void make_identifier(const char *wanted, char name[LONGEST_NAME + 1])
{
    int length = 0;
    for (; *wanted && length < LONGEST_NAME; wanted++) {
        if (nf_is_letter(*wanted) || nf_is_digit(*wanted))
            name[length++] = *wanted;
        else if (length > 0 ? name[length - 1] != '_' : *wanted == '_')
            name[length++] = '_';
    }
    while (length > 0 && name[length - 1] == '_')
        length--;
    name[length] = '\0';
}

static void take(nf_draft *draft, const char *name, int scope)
{
    NF_PUSH(&draft->names, &(nf_taken_name){name, scope});
    if (!nf_draft_failed(draft))
        nf_table_add(&draft->name_table, hash_of(name, scope), (int32_t)draft->names.count,
                     &draft->arena.allocator, draft->arena.error);
}

void nf_name_reserve(nf_draft *draft, const char *name)
{
    if (!is_in_scope(draft, name, NF_GLOBAL_SCOPE))
        take(draft, name, NF_GLOBAL_SCOPE);
}

/// `name` does not end with an underscore.
static const char *claim(nf_draft *draft, const char *name, int scope)
{
    const char *free = nf_draft_format(draft, "%s", name);
    if (*free && (nf_name_is_reserved(draft, free) || nf_name_is_taken(draft, free, scope)))
        free = nf_draft_format(draft, "%s_", name);
    while (*free && nf_name_is_taken(draft, free, scope))
        free = nf_draft_format(draft, "%s_%d_", name, ++draft->renamed);
    take(draft, free, scope);
    return free;
}

const char *nf_name_claim(nf_draft *draft, const char *wanted, int scope)
{
    char name[LONGEST_NAME + 1];
    make_identifier(wanted, name);
    if (!*name)
        return claim(draft, "value", scope);
    bool needs_start = nf_is_digit(*name) || starts_as_reserved(draft, name);
    return claim(draft, needs_start ? nf_draft_format(draft, "my_%s", name + (*name == '_')) : name,
                 scope);
}

const char *nf_name_claim_input(nf_draft *draft, const char *wanted)
{
    const char *prefix = draft->target->parameter_prefix;
    return nf_name_claim(draft, nf_draft_format(draft, "%s%.200s", prefix ? prefix : "", wanted),
                         NF_GLOBAL_SCOPE);
}

const char *nf_name_claim_function(nf_draft *draft, const char *wanted)
{
    char name[LONGEST_NAME + 1];
    make_identifier(wanted, name);
    const char *own = *name ? name + (*name == '_') : "function";
    return claim(draft, nf_draft_format(draft, "%s_%s", draft->options.prefix, own),
                 NF_GLOBAL_SCOPE);
}

const char *nf_plain_text(nf_draft *draft, const char *text)
{
    char plain[LONGEST_TEXT + 1] = "";
    for (int i = 0; i < LONGEST_TEXT && text[i]; i++) {
        bool is_plain =
            nf_is_letter(text[i]) || nf_is_digit(text[i]) || strchr(" _-+.,()[]", text[i]);
        plain[i] = (char)(is_plain ? text[i] : '_');
    }
    return nf_draft_format(draft, "%s", plain);
}
