// The templates' vocabulary in a shader, where a lane is one float and lanes3 is a vector of three.
#define NF_INLINE
#define NF_NOTHING
#define NF_STRUCT(name) struct name
#define lanes float
#define lane_mask bool

float lanes_splat(float a) { return a; }
float lanes_min(float a, float b) { return min(a, b); }
float lanes_max(float a, float b) { return max(a, b); }
float lanes_abs(float a) { return abs(a); }
float lanes_sqrt(float a) { return sqrt(a); }
float lanes_floor(float a) { return floor(a); }
float lanes_positive(float a) { return max(a, 0.0); }
bool lanes_less(float a, float b) { return a < b; }
bool lanes_less_equal(float a, float b) { return a <= b; }
bool lanes_both(bool a, bool b) { return a && b; }
bool lanes_either(bool a, bool b) { return a || b; }
bool lanes_any(bool a) { return a; }
float lanes_select(bool mask, float a, float b) { return mask ? a : b; }

lanes3 lanes3_make(float x, float y, float z) { return lanes3(x, y, z); }
lanes3 lanes3_splat(float x, float y, float z) { return lanes3(x, y, z); }
lanes3 lanes3_add(lanes3 a, lanes3 b) { return a + b; }
lanes3 lanes3_subtract(lanes3 a, lanes3 b) { return a - b; }
lanes3 lanes3_scale(lanes3 a, float factor) { return a * factor; }
float lanes3_dot(lanes3 a, lanes3 b) { return dot(a, b); }
lanes3 lanes3_cross(lanes3 a, lanes3 b) { return cross(a, b); }
lanes3 lanes3_min(lanes3 a, lanes3 b) { return min(a, b); }
lanes3 lanes3_max(lanes3 a, lanes3 b) { return max(a, b); }
lanes3 lanes3_select(bool mask, lanes3 a, lanes3 b) { return mask ? a : b; }
