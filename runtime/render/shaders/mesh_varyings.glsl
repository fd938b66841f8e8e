// Between the stages of a mesh. VARYING is `out` or `in`.
#ifndef DEPTH
layout(location = 0) VARYING vec4 position_shadowed;
layout(location = 1) VARYING vec4 normal_metallic;
layout(location = 2) VARYING vec4 emissive_roughness;
layout(location = 3) VARYING vec4 color;
#endif
#if defined(TEXTURED) || defined(MAPPED)
layout(location = 4) VARYING vec2 color_uv;
#endif
#ifdef MAPPED
layout(location = 5) VARYING vec4 uvs;
layout(location = 6) VARYING vec4 tangent;
#endif
