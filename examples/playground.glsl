// What distances make easy: blends, carving, a twist, a lattice, and a mesh that melts into the
// ground. The camera frames what stands on the endless plane.
//   nearfield render examples/playground.glsl -o playground.png

vec4 drops(vec3 p) {
    vec4 all = vec4(0.95, 0.3, 0.25, sd_sphere(p - vec3(0.0, 0.5, 0.0), 0.5));
    all = op_smooth_union(all, vec4(1.0, 0.62, 0.15, sd_sphere(p - vec3(0.45, 1.1, 0), 0.3)), 0.3);
    all = op_smooth_union(all, vec4(0.9, 0.25, 0.55, sd_sphere(p - vec3(-0.4, 1.1, 0), 0.2)), 0.3);
    return op_smooth_union(all, vec4(1.0, 0.8, 0.25, sd_sphere(p - vec3(0.3, 1.62, 0), 0.14)), 0.3);
}

float die(vec3 p) {
    return op_smooth_subtract(sd_rounded_box(p, vec3(0.42), 0.06), sd_sphere(p, 0.52), 0.04);
}

vec4 scene(vec3 p) {
    vec3 in_bar = p - vec3(-1.35, 0.85, -0.6);
    float bar = sd_rounded_box(op_twist(in_bar, 1.8), vec3(0.32, 0.85, 0.32), 0.06);
    vec4 all = vec4(mix(vec3(0.3, 0.3, 0.85), vec3(0.7, 0.4, 0.95), p.y / 1.7), bar);

    vec3 in_ball = p - vec3(-2.5, 0.62, 0.3);
    float ball = op_smooth_intersect(sd_sphere(in_ball, 0.62), sd_gyroid(in_ball, 0.5, 0.02), 0.03);
    all = op_union(all, vec4(0.15, 0.72, 0.62, ball));

    vec3 in_die = rotate_y(p - vec3(2.75, 0.42, 0.45), 0.2);
    all = op_union(all, vec4(1.0, 0.7, 0.2, die(in_die)));
    all = op_union(all, vec4(0.95, 0.3, 0.25, sd_sphere(in_die, 0.27)));

    vec4 knot = vec4(0.2, 0.52, 0.95, 0.85 * field("knot.obj", (p - vec3(1.45, 0.68, -0.3)) / 0.85));
    vec4 soft = op_union(knot, drops(p - vec3(-0.2, -0.05, 0.45)));
    return op_union(all, op_smooth_union(vec4(0.88, 0.87, 0.86, p.y), soft, 0.15));
}
