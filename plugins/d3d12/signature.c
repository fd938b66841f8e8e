// Direct3D joins two stages by register, not by location, and the compiler numbers each stage's
// registers on its own. Where they disagree vkd3d draws wrong pixels in silence, so look first.
#include "plugins/d3d12/device.h"

#include <string.h>

// Words of a DXBC container, and of a signature's chunk in it. The build made them, so they are
// whole.
enum {
    CHUNK_COUNT = 7,
    CHUNK_OFFSETS = 8,
    CHUNK_HEADER = 2,
};

typedef struct Element {
    uint32_t name_offset, index, system_value, type, number;
    uint8_t mask, used, padding[2];
} Element;

typedef struct Signature {
    uint32_t count, offset;
    Element elements[];
} Signature;

static const Signature *signature_of(const TdGpuShader *shader, const char *tag) {
    static const Signature none = {0};
    for (uint32_t i = 0; i < shader->dxbc[CHUNK_COUNT]; i++) {
        const uint32_t *chunk = shader->dxbc + shader->dxbc[CHUNK_OFFSETS + i] / sizeof *chunk;
        if (memcmp(chunk, tag, sizeof *chunk) == 0)
            return (const Signature *)(chunk + CHUNK_HEADER);
    }
    return &none;
}

static bool offers(const Signature *outputs, const Element *input) {
    for (const Element *at = outputs->elements; at < outputs->elements + outputs->count; at++)
        if (at->system_value == input->system_value && at->index == input->index)
            return at->number == input->number && (at->mask & input->mask) == input->mask;
    return false;
}

bool signatures_match(const TdGpuPipelineDef *def, TdError *error) {
    if (!def->vertex.dxbc || (def->fragment.spirv && !def->fragment.dxbc))
        return td_fail(error, "this program was built without shaders for Direct3D 12; build it "
                              "with TANDEM_D3D12, or run with --renderer vulkan");
    if (!def->fragment.dxbc)
        return true;
    const Signature *outputs = signature_of(&def->vertex, "OSGN"),
                    *inputs = signature_of(&def->fragment, "ISGN");
    for (const Element *at = inputs->elements; at < inputs->elements + inputs->count; at++) {
        // 0 is a plain varying and 1 the position. The rest come from the rasteriser.
        if (at->system_value > 1 || offers(outputs, at))
            continue;
        const char *advice = "declare the same varyings in both stages";
        return at->system_value
                   ? td_fail(error, "gl_FragCoord is not where the vertex shader puts it; %s",
                             advice)
                   : td_fail(error,
                             "the input at location %u is not where the vertex shader puts it; %s",
                             at->index, advice);
    }
    return true;
}
