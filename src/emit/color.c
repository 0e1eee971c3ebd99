#include "emit/color.h"

#include <math.h>

static nf_node raise(nf_graph *graph, nf_node color, nf_node exponent)
{
    nf_node size = nf_graph_unary(graph, NF_OP_ABS, nf_graph_swizzle(graph, color, "rgb"));
    nf_node raised = nf_graph_binary(graph, NF_OP_POW, size, exponent);
    if (nf_graph_width(graph, color) < 4)
        return raised;
    return nf_graph_join(graph, (nf_node[]){raised, nf_graph_component(graph, color, 3)}, 2);
}

nf_node nf_draft_from_srgb(nf_draft *draft, nf_node color)
{
    return draft->gamma ? raise(draft->graph, color, draft->gamma) : color;
}

nf_node nf_draft_to_srgb(nf_draft *draft, nf_node color)
{
    nf_graph *graph = draft->graph;
    if (!draft->gamma)
        return color;
    return raise(graph, color,
                 nf_graph_binary(graph, NF_OP_DIVIDE, nf_graph_number(graph, 1), draft->gamma));
}

nf_node nf_draft_add_color(nf_draft *draft, nf_parameter parameter)
{
    if (draft->options.constants)
        return nf_draft_from_srgb(draft, nf_draft_add_parameter(draft, parameter));
    float gamma[4];
    for (int i = 0; i < 3 && nf_graph_value(draft->graph, draft->gamma, gamma); i++)
        parameter.value[i] = powf(fabsf(parameter.value[i]), gamma[0]);
    return nf_draft_add_parameter(draft, parameter);
}
