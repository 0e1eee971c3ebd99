// A material graph as Unreal's editor holds it. Only nodes that UE4 and UE5 both have are used,
// but for Step and SmoothStep.
//
// Equal nodes are shared as they are added, and a node comes after its inputs. A call that fails
// returns node 0 with the sheet's error set: build the whole sheet, then check once.
#ifndef NF_EMIT_UNREAL_SHEET_H
#define NF_EMIT_UNREAL_SHEET_H

#include "base/array.h"
#include "base/table.h"

#include <nearfield/graph.h>

/// Far more than the editor can show, or the engine compile.
enum { UE_MAX_NODES = 200000, UE_MAX_PINS = 5 };

typedef enum ue_kind {
    UE_CONSTANT, ///< These four are in order of width.
    UE_CONSTANT_2,
    UE_CONSTANT_3,
    UE_CONSTANT_4,
    UE_SCALAR_PARAMETER,
    UE_VECTOR_PARAMETER,
    UE_FUNCTION_INPUT,  ///< `detail` is its place among the inputs.
    UE_FUNCTION_OUTPUT, ///< And among the outputs.
    UE_TEXTURE_COORDINATE,
    UE_WORLD_POSITION,
    UE_TIME,
    UE_TEXTURE_2D,
    UE_TEXTURE_VOLUME,
    UE_TEXTURE_OBJECT,
    UE_CUSTOM,
    UE_MASK, ///< `detail` has a bit for each component, red lowest.
    UE_APPEND,
    UE_ADD,
    UE_SUBTRACT,
    UE_MULTIPLY,
    UE_DIVIDE,
    UE_MIN,
    UE_MAX,
    UE_FMOD,
    UE_POWER,
    UE_DOT,
    UE_CROSS,
    UE_DISTANCE,
    UE_ARCTANGENT_2,
    UE_STEP,
    UE_ABS,
    UE_SIGN,
    UE_FLOOR,
    UE_CEIL,
    UE_TRUNCATE,
    UE_ROUND,
    UE_FRAC,
    UE_SATURATE,
    UE_ONE_MINUS,
    UE_SQUARE_ROOT,
    UE_LOGARITHM_2,
    UE_SINE, ///< In these three, `value[0]` is the period.
    UE_COSINE,
    UE_TANGENT,
    UE_ARCSINE,
    UE_ARCCOSINE,
    UE_ARCTANGENT,
    UE_NORMALIZE,
    UE_DDX,
    UE_DDY,
    UE_CLAMP,
    UE_LERP,
    UE_SMOOTHSTEP,
    UE_IF,
    UE_KIND_COUNT
} ue_kind;

/// The pins of If. With nothing on UE_IF_EQUAL, it takes UE_IF_GREATER for A >= B.
enum { UE_IF_A, UE_IF_B, UE_IF_GREATER, UE_IF_EQUAL, UE_IF_LESS };

typedef struct ue_pin_info {
    const char *property;
    const char *constant; ///< The property that holds a number in place of a wire, or NULL.
    const char *label;    ///< NULL: the same as `property`.
} ue_pin_info;

typedef struct ue_kind_info {
    const char *name; ///< What follows "MaterialExpression".
    ue_pin_info pins[UE_MAX_PINS];
    /// Its outputs are RGB, then each of R, G, B and A.
    bool has_channels;
} ue_kind_info;

const ue_kind_info *nf_ue_describe(ue_kind kind);

/// The index of a node. 0 is none.
typedef int32_t ue_id;

/// What only some nodes have.
typedef struct ue_label {
    const char *name;
    const char *note;       ///< A description, or NULL.
    nf_parameter parameter; ///< The default and the range. Its name is not read.
    /// For a Custom node.
    const char *code;
    const char *const *input_names;
    const ue_id *inputs;
    int input_count;
} ue_label;

typedef struct ue_node {
    const ue_label *label;
    ue_kind kind;
    int width;
    int detail;
    ue_id inputs[UE_MAX_PINS];
    float value[4];
} ue_node;

/// A node that is drawn even though nothing reads it.
typedef struct ue_end {
    ue_id node;
    const char *note; ///< Shown above the node, or NULL.
} ue_end;

/// Starts as zeros but for `allocator` and `has_steps`.
typedef struct ue_sheet {
    nf_allocator allocator;
    bool has_steps; ///< Whether the engine has Step and SmoothStep.
    nf_error error; ///< The first failure.
    NF_ARRAY(ue_node) nodes;
    nf_table table;
    ue_end ends[2];
    int end_count;
} ue_sheet;

bool nf_ue_start(ue_sheet *sheet);
void nf_ue_clear(ue_sheet *sheet);

/// Adds a node as it is, or finds its equal. Its label must outlast the sheet.
ue_id nf_ue_add(ue_sheet *sheet, ue_node node);

ue_id nf_ue_number(ue_sheet *sheet, float value);

/// NaN unless the node is a constant of width 1.
float nf_ue_number_of(const ue_sheet *sheet, ue_id id);

int nf_ue_pin_count(const ue_node *node);

/// For a mask that picks just what an output pin of its input has: that pin. Else -1.
int nf_ue_channel_pin(const ue_sheet *sheet, const ue_node *node);

static inline ue_id nf_ue_input(const ue_node *node, int pin)
{
    return node->kind == UE_CUSTOM ? node->label->inputs[pin] : node->inputs[pin];
}

/// A vector whose components may lie in different nodes. Swizzling and joining these draws
/// nothing: masks and appends are added only once a pin needs the whole.
typedef struct ue_value {
    int width;
    struct {
        ue_id node;
        int component;
    } at[4];
} ue_value;

/// The first `width` components of a node.
ue_value nf_ue_components(ue_id id, int width);

/// Adds a node that has no inputs and no properties.
ue_value nf_ue_source(ue_sheet *sheet, ue_kind kind, int width);

/// All of a node's components.
ue_value nf_ue_whole(const ue_sheet *sheet, ue_id id);

ue_value nf_ue_constant(ue_sheet *sheet, const float *values, int width);

/// One component. A value of width 1 has it at every index.
ue_value nf_ue_component(ue_value value, int index);

/// `a`, then `b`.
ue_value nf_ue_join(ue_value a, ue_value b);

/// Repeats a value of width 1.
ue_value nf_ue_widen(ue_value value, int width);

/// One node that holds the value.
ue_id nf_ue_gather(ue_sheet *sheet, ue_value value);

/// The same, but of width 1 if all components are one and the same.
ue_id nf_ue_gather_narrow(ue_sheet *sheet, ue_value value);

/// An operation, with operands as a draft has them: see draft.h.
ue_value nf_ue_apply(ue_sheet *sheet, nf_op op, const ue_value *operands, int count);

#endif
