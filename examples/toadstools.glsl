// Toadstools on a mound: bent stalks, blended roots, and spots that are a field of their own.
//   nearfield render examples/toadstools.glsl -o toadstools.png

vec4 toadstool(vec3 p, float size, float lean) {
    p = rotate_z(p / size, lean);
    p.x += 0.08 * sin(3.0 * p.y);
    float stalk = sd_round_cone(p, 0.2, 0.11, 0.95);
    stalk = op_smooth_union(stalk, sd_torus(p - vec3(0.0, 0.58, 0.0), 0.15, 0.025), 0.06);

    vec3 in_cap = p - vec3(0.0, 0.7, 0.0);
    float cap = op_smooth_intersect(sd_sphere(in_cap, 0.6), 0.12 - in_cap.y, 0.12);
    float spots = min(sd_sphere(op_repeat_polar(in_cap, 9.0) - vec3(0.5, 0.3, 0.0), 0.07),
                      sd_sphere(op_repeat_polar(in_cap, 5.0) - vec3(0.28, 0.52, 0.0), 0.085));
    vec3 cream = vec3(0.97, 0.92, 0.8);
    vec3 paint = mix(vec3(0.88, 0.16, 0.12), cream, fill(spots));

    vec4 whole = op_smooth_union(vec4(cream, stalk), vec4(paint, cap), 0.03);
    return vec4(whole.rgb, whole.a * size);
}

vec4 scene(vec3 p) {
    float mound = sd_ellipsoid(p + vec3(0.0, 0.1, 0.0), vec3(1.35, 0.25, 1.1));
    mound = op_smooth_intersect(mound + 0.04 * noise(4.0 * p), -0.12 - p.y, 0.05);
    vec4 group = op_union(toadstool(p - vec3(-0.15, 0.1, -0.2), 1.1, 0.08),
                          op_union(toadstool(p - vec3(0.6, 0.05, 0.2), 0.62, -0.25),
                                   toadstool(p - vec3(-0.45, 0.05, 0.55), 0.42, 0.25)));
    return op_smooth_union(vec4(0.4, 0.62, 0.25, mound), group, 0.06);
}
