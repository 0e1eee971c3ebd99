// The templates' vocabulary in GLSL and Godot's shading language, where a lane is one float.
#define NF_INLINE
#define NF_NOTHING
#define NF_STRUCT(name) struct name
#define lanes float
#define lanes3 vec3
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

vec3 lanes3_make(float x, float y, float z) { return vec3(x, y, z); }
vec3 lanes3_splat(float x, float y, float z) { return vec3(x, y, z); }
vec3 lanes3_add(vec3 a, vec3 b) { return a + b; }
vec3 lanes3_subtract(vec3 a, vec3 b) { return a - b; }
vec3 lanes3_scale(vec3 a, float factor) { return a * factor; }
float lanes3_dot(vec3 a, vec3 b) { return dot(a, b); }
vec3 lanes3_cross(vec3 a, vec3 b) { return cross(a, b); }
vec3 lanes3_min(vec3 a, vec3 b) { return min(a, b); }
vec3 lanes3_max(vec3 a, vec3 b) { return max(a, b); }
vec3 lanes3_select(bool mask, vec3 a, vec3 b) { return mask ? a : b; }
