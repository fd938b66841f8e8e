// A model whose poses can be worked out by hand.
//
// Its "body" is a unit square in XY, skinned to "hip", with the material "shirt" and a morph target
// "wide" that moves its right edge by 1. Under "hip" are "head", a rigid square of "skin" 2 higher,
// and an empty "hand" 1 ahead. The clips move "hip": "walk" from x = 0 to 1 in a second, "run" to 4
// in half a second, "left" holds it at -2 for a second, and "turn" is a quarter turn about Y in
// one.
#pragma once

#include "runtime/base/file.h"
#include "tests/support/script.h"

static inline void puppet_write(void) {
    static const float numbers[] = {
        -.5f, -.5f, 0, .5f,  -.5f, 0,          .5f, .5f,        0, -.5f, -.5f, 0,
        .5f,  .5f,  0, -.5f, .5f,  0, // 0
        0,    0,    0, 1,    0,    0,          1,   0,          0, 0,    0,    0,
        1,    0,    0, 0,    0,    0, // 72: "wide"
        1,    0,    0, 0,    1,    0,          0,   0,          1, 0,    0,    0,
        1,    0,    0, 0,    1,    0,          0,   0,          1, 0,    0,    0, // 144: weights
        0,    0,    0, 0,    0,    0,                                             // 240: joints
        0,    1,    0, .5f,                                                       // 264: times
        0,    0,    0, 1,    0,    0,          0,   0,          0, 4,    0,    0,
        -2,   0,    0, -2,   0,    0,                           // 280: places
        0,    0,    0, 1,    0,    .70710678f, 0,   .70710678f, // 352: turns
    };
    TdError error;
    assert_ok(td_file_write("puppet.bin", numbers, sizeof numbers, &error));
    // clang-format off
#define ACCESSOR(offset, count, type, ...) \
    "{\"bufferView\": 0, \"byteOffset\": " #offset ", \"count\": " #count ", \"type\": \"" type \
    "\", \"componentType\": " #__VA_ARGS__ "}"
#define CLIP(name, input, output, path) \
    "{\"name\": \"" name "\", \"samplers\": [{\"input\": " #input ", \"output\": " #output "}]," \
    "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"" path "\"}}]}"
    test_write("puppet.gltf",
        "{\"asset\": {\"version\": \"2.0\"}," SOURCE(
        "scene": 0, "scenes": [{"nodes": [0, 3]}],
        "nodes": [{"name": "hip", "children": [1, 2]},
                  {"name": "head", "translation": [0, 2, 0], "mesh": 1},
                  {"name": "hand", "translation": [0, 0, 1]},
                  {"name": "body", "mesh": 0, "skin": 0}],
        "skins": [{"joints": [0]}],
        "materials": [{"name": "shirt"}, {"name": "skin"}],
        "meshes": [{"extras": {"targetNames": ["wide"]},
                    "primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 2, "JOINTS_0": 3},
                                    "targets": [{"POSITION": 1}], "material": 0}]},
                   {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}],
        "buffers": [{"uri": "puppet.bin", "byteLength": 384}],
        "bufferViews": [{"buffer": 0, "byteLength": 384}],)
        "\"accessors\": ["
        ACCESSOR(0, 6, "VEC3", 5126, "min": [-0.5, -0.5, 0], "max": [0.5, 0.5, 0]) ","
        ACCESSOR(72, 6, "VEC3", 5126, "min": [0, 0, 0], "max": [1, 0, 0]) ","
        ACCESSOR(144, 6, "VEC4", 5126) "," ACCESSOR(240, 6, "VEC4", 5121) ","
        ACCESSOR(264, 2, "SCALAR", 5126, "min": [0], "max": [1]) ","
        ACCESSOR(272, 2, "SCALAR", 5126, "min": [0], "max": [0.5]) ","
        ACCESSOR(280, 2, "VEC3", 5126) "," ACCESSOR(304, 2, "VEC3", 5126) ","
        ACCESSOR(328, 2, "VEC3", 5126) "," ACCESSOR(352, 2, "VEC4", 5126) "], \"animations\": ["
        CLIP("walk", 4, 6, "translation") "," CLIP("run", 5, 7, "translation") ","
        CLIP("left", 4, 8, "translation") "," CLIP("turn", 4, 9, "rotation") "]}");
    // clang-format on
}

// A machine over the puppet, with these members besides. They begin on the file's second line.
static inline void puppet_write_machine(const char *members) {
    test_write("puppet.animator.json",
               test_format("{\"format\": 1, \"model\": \"puppet.gltf\",\n%s}", members));
}
