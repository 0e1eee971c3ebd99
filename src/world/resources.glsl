// What to bind, in GLSL 4.30 or later. To move a binding, define its number before this file.
#ifndef NF_ATLAS_BINDING
#define NF_ATLAS_BINDING 0
#endif
#ifndef NF_INDIRECTION_BINDING
#define NF_INDIRECTION_BINDING 1
#endif
#ifndef NF_INSTANCES_BINDING
#define NF_INSTANCES_BINDING 2
#endif

layout(binding = NF_ATLAS_BINDING) uniform sampler3D nf_atlas; // R8, linear filtering, no mips
layout(binding = NF_INDIRECTION_BINDING) uniform sampler2D nf_indirection; // R32F, no mips
layout(std430, binding = NF_INSTANCES_BINDING) readonly buffer nf_instance_rows {
    vec4 nf_instances[];
};

float nf_fetch_atlas(vec3 texel) { return texelFetch(nf_atlas, ivec3(texel), 0).x; }
float nf_filter_atlas(vec3 uvw) { return textureLod(nf_atlas, uvw, 0.0).x; }
float nf_fetch_indirection(int x, int y) { return texelFetch(nf_indirection, ivec2(x, y), 0).x; }

#define lanes3 vec3
