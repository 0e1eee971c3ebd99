// A box, a sphere and a pyramid on a plate, in colour. The motion repeats every two seconds.
//   nearfield render examples/still_life.glsl -o still_life.gif --size 400

vec4 scene(vec3 p) {
    float beat = 1.5707963 * iTime;
    vec3 in_box = rotate_y(p - vec3(-0.55, 0.3, 0.1), 0.5 + 0.5 * beat);
    vec3 in_ball = p - vec3(0.05, 0.3 + 0.4 * abs(sin(beat)), 0.45);

    vec4 plate =
        vec4(0.85, 0.82, 0.75, sd_rounded_cylinder(p + vec3(0.0, 0.05, 0.0), 1.2, 0.05, 0.04));
    vec4 box = vec4(0.2, 0.5, 0.9, sd_rounded_box(in_box, vec3(0.3), 0.04));
    vec4 ball = vec4(0.9, 0.3, 0.2, sd_sphere(in_ball, 0.28));
    vec4 pyramid = vec4(0.95, 0.7, 0.2, sd_pyramid(p - vec3(0.5, 0.0, -0.2), 0.38, 0.85));

    return op_smooth_union(op_union(plate, op_union(box, pyramid)), ball, 0.15);
}
