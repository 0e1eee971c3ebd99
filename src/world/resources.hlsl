// What to bind, in shader model 5 or later. To declare these four yourself, with registers, define
// NF_OWN_RESOURCES before this file.
#ifndef NF_OWN_RESOURCES
Texture3D<float> nf_atlas;       // R8_UNORM
SamplerState nf_atlas_sampler;   // Linear
Texture2D<float> nf_indirection; // R32_FLOAT
StructuredBuffer<float4> nf_instances;
#endif

float nf_fetch_atlas(float3 texel) { return nf_atlas.Load(int4(int3(texel), 0)); }
float nf_filter_atlas(float3 uvw) { return nf_atlas.SampleLevel(nf_atlas_sampler, uvw, 0.0); }
float nf_fetch_indirection(int x, int y) { return nf_indirection.Load(int3(x, y, 0)); }

#define lanes3 float3
