#include "io/svg/svg_styles.h"

#include <stdlib.h>

#define SPACES " \t\r\n"

typedef enum key_kind { BY_NOTHING, BY_NAME, BY_CLASS, BY_ID } key_kind;

typedef struct rule {
    key_kind kind;
    nf_span key;
    nf_span declarations;
} rule;

static int compare_rules(const void *left, const void *right)
{
    const rule *a = left, *b = right;
    size_t length = nf_span_length(a->key);
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (length != nf_span_length(b->key))
        return length < nf_span_length(b->key) ? -1 : 1;
    return length > 0 ? memcmp(a->key.start, b->key.start, length) : 0;
}

/// Of "#sky g.cloud:first-child", the class "cloud".
static rule rule_for(nf_span selector, nf_span declarations)
{
    nf_span step = selector = nf_span_trim(selector);
    while (selector.start < selector.end) {
        step = nf_span_until(&selector, SPACES ">+~");
        nf_span_skip_any(&selector, SPACES ">+~");
    }
    nf_span name = nf_span_until(&step, ".#:[*])");
    key_kind kind = nf_span_skip(&step, ".")   ? BY_CLASS
                    : nf_span_skip(&step, "#") ? BY_ID
                                               : BY_NAME;
    if (kind != BY_NAME)
        name = nf_span_until(&step, ".#:[");
    if (nf_span_length(name) == 0)
        return (rule){.kind = BY_NOTHING, .declarations = declarations};
    return (rule){kind, name, declarations};
}

static void read_sheet(nf_span sheet, nf_list *rules)
{
    nf_span selectors = {0};
    while (sheet.start < sheet.end) {
        nf_span_skip_any(&sheet, SPACES);
        nf_span_skip(&sheet, "<![CDATA[");
        nf_span piece = nf_span_until(&sheet, "{}");
        if (nf_span_skip(&sheet, "{")) {
            selectors = piece;
            continue;
        }
        nf_span_skip(&sheet, "}");
        for (; selectors.start < selectors.end; nf_span_skip(&selectors, ",")) {
            rule found = rule_for(nf_span_until(&selectors, ","), piece);
            NF_PUSH(rules, &found);
        }
    }
}

bool nf_svg_styles_read(nf_svg_styles *styles, const nf_xml *xml, nf_span text, nf_arena *arena)
{
    nf_list *rules = &styles->rules;
    *rules = NF_LIST(rule, arena);
    for (size_t i = 0; i < xml->count; i++) {
        nf_span sheet = {xml->elements[i].attributes.end, text.end};
        if (!nf_span_is(xml->elements[i].name, "style") || sheet.start < text.start ||
            !nf_span_skip(&sheet, ">"))
            continue;
        text.start = sheet.start;
        nf_span_pass(&text, "</");
        read_sheet((nf_span){sheet.start, text.start}, rules);
    }
    if (rules->count > 0)
        qsort(rules->items, rules->count, sizeof(rule), compare_rules);
    return !rules->failed;
}

static bool visit_matches(const nf_svg_styles *styles, rule wanted, nf_svg_style_fn *visit,
                          void *user)
{
    const rule *rules = styles->rules.items;
    size_t first = 0, count = styles->rules.count;
    for (size_t end = count; first < end;) {
        size_t middle = (first + end) / 2;
        if (compare_rules(&rules[middle], &wanted) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < count && compare_rules(&rules[i], &wanted) == 0; i++)
        if (!visit(user, rules[i].declarations))
            return false;
    return true;
}

bool nf_svg_styles_visit(const nf_svg_styles *styles, const nf_xml_element *element,
                         nf_svg_style_fn *visit, void *user)
{
    if (styles->rules.count == 0)
        return true;
    const rule keys[] = {{.kind = BY_NOTHING},
                         {.kind = BY_NAME, .key = element->name},
                         {.kind = BY_ID, .key = nf_xml_attribute(element, "id")}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (!visit_matches(styles, keys[i], visit, user))
            return false;
    for (nf_span classes = nf_xml_attribute(element, "class"); classes.start < classes.end;) {
        rule key = {.kind = BY_CLASS, .key = nf_span_until(&classes, SPACES)};
        nf_span_skip_any(&classes, SPACES);
        if (!visit_matches(styles, key, visit, user))
            return false;
    }
    return true;
}
