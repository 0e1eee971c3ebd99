#include "emit/links.h"

#define NAME_OF(name, operands) #name,
static const char *const code_names[] = {NF_ARITHMETIC_CODES(NAME_OF)[NF_REPLACE] = "PLACEHOLDER"};

typedef struct printing {
    nf_chars *text;
    const nf_chain *chain;
    const char *flavour;
    int loose; ///< The constants that the kind has read so far.
} printing;

/// Each follows a comma, and the bracket is closed.
static void put_operands(printing *work, const nf_link_kind *kind, int index)
{
    for (int k = 0; k < 3; k++) {
        nf_operand in = kind->steps[index].in[k];
        nf_put(work->text, k > 0 ? ", " : "");
        if (in >= 0) {
            nf_put_format(work->text, "v%d", in);
        } else if (kind->loose[index] >> k & 1) {
            nf_put_format(work->text, "%s_of(c[%d].s%d)", work->flavour, work->loose / 4,
                          work->loose % 4);
            work->loose++;
        } else if (in == NF_ZERO_CONSTANT) {
            nf_put(work->text, "zero");
        } else {
            uint32_t bits;
            memcpy(&bits, &work->chain->constants[in], sizeof bits);
            nf_put_format(work->text, "%s_of(as_float(%#xu))", work->flavour, (unsigned)bits);
        }
    }
    nf_put(work->text, ");\n");
}

static void put_kind(printing *work, const nf_link_kind *kind)
{
    const char *flavour = work->flavour;
    int last = kind->count - 1;
    work->loose = 0;
    for (int i = NF_FIRST_OF_LINK; i < last; i++) {
        nf_put_format(work->text, "%s v%d = %s_%s(", flavour, i, flavour,
                      code_names[kind->steps[i].code]);
        put_operands(work, kind, i);
    }
    nf_put_format(work->text, "return %s_join(NF_%s, v%d, ", flavour,
                  code_names[kind->steps[last].code], NF_SO_FAR);
    put_operands(work, kind, last);
}

void nf_put_links(nf_chars *text, const nf_chain *chain, const char *flavour, const char *name)
{
    printing work = {text, chain, flavour, 0};
    NF_PUT_FILLED(text,
                  "NF_INLINE $a_joined $b(uint kind, __global const float4 *c, $a v0, $a v1, "
                  "$a v2, $a v3)\n{\n$a zero = $a_of(0);\nswitch (kind) {\n",
                  flavour, name);
    for (int i = 0; i < chain->kind_count; i++) {
        if (i > 0)
            nf_put_format(text, "case %d: {\n", i);
        else
            nf_put(text, "default: {\n");
        put_kind(&work, &chain->kinds[i]);
        nf_put(text, "}\n");
    }
    nf_put(text, "}\n}\n");
}

void nf_list_link_constants(nf_list *floats, const nf_chain *chain, const nf_link *link)
{
    const nf_link_kind *kind = &chain->kinds[link->kind];
    for (int i = NF_FIRST_OF_LINK; i < kind->count; i++)
        for (int k = 0; k < 3; k++)
            if (kind->loose[i] >> k & 1)
                NF_PUSH(floats, &chain->constants[link->steps[i].in[k]]);
    while (floats->count % 4 != 0 && !floats->failed)
        NF_PUSH(floats, &chain->constants[NF_ZERO_CONSTANT]);
}
