uniform float blend = 0.2;

vec2 scene(vec3 p) {
    float ring = sd_torus(rotate_x(p, iTime));
    return vec2(op_smooth_union(ring, field_fit("box.off", 2.0 * p) / 2.0, blend), 3.0);
}
