float scene(float2 p) { return length(p) - saturate(0.8); }
