#include "runtime/render/lighting.h"

TdEnvironment td_environment_default(void) {
    return (TdEnvironment){.zenith = {0.42f, 0.44f, 0.48f},
                           .horizon = {0.36f, 0.36f, 0.36f},
                           .ground = {0.16f, 0.15f, 0.14f},
                           .ambient = 1,
                           .exposure = 1};
}

TdQuality td_quality_default(void) {
    return (TdQuality){.samples = 4,
                       .anisotropy = true,
                       .shadow_cascades = 4,
                       .shadow_size = 1024,
                       .shadow_distance = 100,
                       .detail_error = 1,
                       .impostor_size = 32,
                       .frustum_culling = true,
                       .occlusion_culling = true};
}
