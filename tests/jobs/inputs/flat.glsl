uniform vec3 tone = vec3(1, 0, 0); // @color

vec4 scene(vec2 p) {
    float leaf = field_fit("leaf.png", rotate(p, iTime)), mask = field_fit("mask.png", p - 0.5);
    return vec4(tone, op_smooth_union(min(leaf, mask), sd_box(p)));
}
