// Between the stages of an impostor.
layout(location = 0) VARYING vec3 uv_clearness;
layout(location = 1) VARYING vec3 sun; // along the quad's right, up and front; shorter in shadow
layout(location = 2) VARYING vec3 first_tint;
layout(location = 3) VARYING vec3 second_tint;
layout(location = 4) VARYING vec3 other_light;
