// A round temple. One column is written, and op_repeat_polar makes the rest.
//   nearfield render examples/temple.glsl -o temple.gif --moving-sun --size 400

uniform float columns = 10.0;

float column(vec3 p) {
    float flutes = sd_circle(op_repeat_polar(p.xz, 12.0) - vec2(0.095, 0.0), 0.02);
    float shaft = op_subtract(sd_capped_cone(p, 0.092, 0.08, 0.5), flutes);
    vec3 at_ends = vec3(p.x, abs(p.y) - 0.5, p.z);
    float ends = min(sd_rounded_box(at_ends, vec3(0.125, 0.03, 0.125), 0.008),
                     sd_torus(at_ends + vec3(0.0, 0.05, 0.0), 0.085, 0.028));
    return min(shaft, ends);
}

vec4 scene(vec3 p) {
    float stone = column(op_repeat_polar(p, columns) - vec3(0.8, 0.77, 0.0));
    for (int i = 0; i < 3; i++) {
        vec3 on_step = p - vec3(0.0, 0.04 + 0.08 * float(i), 0.0);
        stone = min(stone, sd_rounded_cylinder(on_step, 1.3 - 0.14 * float(i), 0.04, 0.012));
    }
    vec2 ring = op_revolve(p, 0.8);
    stone = min(stone, sd_box(ring - vec2(0.0, 1.37), vec2(0.13, 0.06)) - 0.01);
    stone = min(stone, sd_box(ring - vec2(0.04, 1.46), vec2(0.16, 0.015)) - 0.01);

    vec3 in_dome = p - vec3(0.0, 1.3, 0.0);
    float dome = op_intersect(op_onion(sd_sphere(in_dome, 0.8), 0.02), 0.17 - in_dome.y);
    float ribs = sd_torus(op_repeat_polar(in_dome, 2.0 * columns).xzy, 0.82, 0.018);
    float gold = min(op_intersect(ribs, 0.17 - in_dome.y), sd_sphere(p - vec3(0, 2.2, 0), 0.09));
    float orb = sd_sphere(p - vec3(0.0, 0.7, 0.0), 0.3);

    vec4 roof = op_union(vec4(0.15, 0.62, 0.62, dome), vec4(0.98, 0.72, 0.25, gold));
    return op_union(op_union(vec4(0.93, 0.87, 0.78, stone), roof), vec4(0.92, 0.3, 0.2, orb));
}
