// The GPU port: what Vulkan and Direct3D 12 can both do, as one table of functions.
//
// A device belongs to one thread at a time. Work is queued in the order of the calls and sent by
// `submit`; the back end orders hazards itself, so there are no barriers. An object may be
// destroyed right after its last use is queued, and destroying NULL does nothing. Once a device has
// failed (it was lost, say), every call that takes an error gives the same one, and destroying and
// closing still work.
//
// Clip space has Y up and Z from 0 to 1. Pixels and texture coordinates start at the top left.
#pragma once

#include "runtime/base/log.h"

enum {
    TD_GPU_VERSION = 1
};

typedef enum TdNativePlatform {
    TD_NATIVE_X11 = 1, // a Display * and a Window
    TD_NATIVE_WAYLAND, // a wl_display * and a wl_surface *
    TD_NATIVE_WIN32,   // an HINSTANCE and an HWND
} TdNativePlatform;

// What a window back end hands over, so that neither side needs the other's headers.
typedef struct TdNativeWindow {
    TdNativePlatform platform;
    void *display;
    uintptr_t window;
} TdNativeWindow;

// In pixels, from the top left.
typedef struct TdRect {
    int32_t x, y, width, height;
} TdRect;

static inline bool td_rect_is_zero(TdRect rect) {
    return !rect.x && !rect.y && !rect.width && !rect.height;
}

// What two rectangles share; all zero if nothing.
static inline TdRect td_rect_cut(TdRect a, TdRect b) {
    int32_t x = a.x > b.x ? a.x : b.x, y = a.y > b.y ? a.y : b.y;
    int64_t right_a = (int64_t)a.x + a.width, right_b = (int64_t)b.x + b.width;
    int64_t bottom_a = (int64_t)a.y + a.height, bottom_b = (int64_t)b.y + b.height;
    int64_t width = (right_a < right_b ? right_a : right_b) - x;
    int64_t height = (bottom_a < bottom_b ? bottom_a : bottom_b) - y;
    return width > 0 && height > 0 ? (TdRect){x, y, (int32_t)width, (int32_t)height} : (TdRect){0};
}

// Objects --------------------------------------------------------------------------------------

typedef enum TdGpuFormat {
    TD_GPU_BGRA8 = 1, // what windows show
    TD_GPU_RGBA8,
    TD_GPU_RGBA8_SRGB, // linear in shaders
    TD_GPU_R8,
    TD_GPU_RGBA16F,
    TD_GPU_RG11B10F, // light in half the bytes of RGBA16F: no alpha, nothing negative
    TD_GPU_DEPTH32F, // only for targets
} TdGpuFormat;

static inline uint32_t td_gpu_texel_size(TdGpuFormat format) {
    return format == TD_GPU_R8 ? 1 : format == TD_GPU_RGBA16F ? 8 : 4;
}

// Both the description of a texture and, returned by the back end, its read-only handle.
typedef struct TdGpuTexture {
    TdGpuFormat format;
    uint32_t width, height;
    uint32_t levels; // of mipmaps; 0 means 1
    bool is_target;  // passes may draw into it. It has one level, and starts as 0 (depth as far).
    // 0 means 1. A target may have TD_GPU_SAMPLES. It is then neither written nor read back, but
    // resolved, or fetched from as a sampler2DMS.
    uint32_t samples;
    bool is_cube;     // six square faces for a samplerCube: +X, -X, +Y, -Y, +Z, -Z. Not a target.
    bool is_reversed; // depth in which far is 0, not 1: floats are then as fine far away as near
} TdGpuTexture;

static inline TdRect td_gpu_texture_rect(const TdGpuTexture *texture) {
    return (TdRect){0, 0, (int32_t)texture->width, (int32_t)texture->height};
}

// Holds vertices, indices, uniforms or read-only storage.
typedef struct TdGpuBuffer TdGpuBuffer;
typedef struct TdGpuPipeline TdGpuPipeline;

// Part of a buffer. For uniforms and storage, `offset` is a multiple of TD_GPU_ALIGNMENT.
typedef struct TdGpuRange {
    const TdGpuBuffer *buffer;
    uint32_t offset, size;
} TdGpuRange;

// Every pipeline has the same bindings, in set 0. Binding N is Direct3D's register N.
enum {
    TD_GPU_TEXTURES = 8, // bindings 0 to 7: sampler2D, sampler2DShadow, sampler2DMS or samplerCube
    TD_GPU_STORAGE = 4,  // bindings 8 to 11: readonly buffer
    TD_GPU_UNIFORMS = 2, // bindings 12 and 13, of up to 16 KiB each
    TD_GPU_VERTEX_BUFFERS = 2,
    TD_GPU_ATTRIBUTES = 16,
    TD_GPU_ALIGNMENT = 256,
    TD_GPU_SAMPLES = 4, // for each pixel of a multisampled target
};

// One stage, compiled from the same GLSL for each back end.
typedef struct TdGpuShader {
    const uint32_t *spirv;
    size_t spirv_size;    // in bytes
    const uint32_t *dxbc; // NULL in a build without Direct3D
    size_t dxbc_size;
} TdGpuShader;

// The initialiser of what tandem_shader() in CMake put in "sky.vert.shader.h" is
// TD_GPU_SHADER(sky_vert).
#define TD_GPU_SHADER(name) TD_SHADER_##name

typedef enum TdGpuAttributeType {
    TD_GPU_FLOAT1 = 1,
    TD_GPU_FLOAT2,
    TD_GPU_FLOAT3,
    TD_GPU_FLOAT4,
    TD_GPU_UNORM8X4, // read as 0 to 1
    TD_GPU_UNORM16X4,
    TD_GPU_UNORM16X2,
    TD_GPU_SNORM8X4, // read as -1 to 1
    TD_GPU_SNORM16X2,
    TD_GPU_SNORM16X4,
    TD_GPU_HALF2, // floats of 16 bits
    TD_GPU_HALF4,
    TD_GPU_UINT8X4, // read as uvec4
    TD_GPU_UINT16X4,
    TD_GPU_UINT32, // read as uint
} TdGpuAttributeType;

typedef enum TdGpuBlend {
    TD_GPU_BLEND_NONE,
    TD_GPU_BLEND_PREMULTIPLIED, // source + target * (1 - source alpha)
    TD_GPU_BLEND_STRAIGHT,      // the same, after multiplying the source's colour by its alpha
    TD_GPU_BLEND_ADD,           // source + target; the target keeps its alpha
} TdGpuBlend;

// Front faces run counter-clockwise as seen.
typedef enum TdGpuCull {
    TD_GPU_CULL_NONE,
    TD_GPU_CULL_BACK,
    TD_GPU_CULL_FRONT,
} TdGpuCull;

// The test passes what is no farther than the stored depth.
typedef enum TdGpuDepth {
    TD_GPU_DEPTH_NONE,   // for passes without a depth target
    TD_GPU_DEPTH_IGNORE, // this and the rest are for passes with one
    TD_GPU_DEPTH_TEST,
    TD_GPU_DEPTH_WRITE, // tests too
} TdGpuDepth;

// Pipelines draw lists of triangles.
typedef struct TdGpuPipelineDef {
    TdGpuShader vertex, fragment; // a pipeline that only writes depth needs no fragment stage
    struct {
        uint32_t stride;
        bool per_instance;
    } buffers[TD_GPU_VERTEX_BUFFERS];
    struct {
        TdGpuAttributeType type; // 0 where the location is unused
        uint32_t buffer, offset;
    } attributes[TD_GPU_ATTRIBUTES]; // by location
    TdGpuFormat color;               // of the passes that use it; 0 for none
    TdGpuBlend blend;
    TdGpuCull cull;
    TdGpuDepth depth;
    uint32_t samples;    // of the passes' targets; 0 means 1
    bool reversed_depth; // the passes' depth target `is_reversed`
    // Added to each depth: so many of the least steps that a float can take there, and so many
    // times the triangle's change of depth over a pixel.
    int32_t depth_bias;
    float slope_bias;
    bool clamp_depth;       // what lies before the near plane or past the far one is drawn on it
    bool alpha_to_coverage; // the fragment's alpha is the share of samples that it covers
} TdGpuPipelineDef;

// Passes ---------------------------------------------------------------------------------------

// Flags. Zero filters linearly, between levels too, and clamps to the edge.
typedef enum TdGpuSampling {
    TD_GPU_NEAREST_MAG = 1 << 0, // where texels are larger than pixels
    TD_GPU_NEAREST_MIN = 1 << 1, // where they are smaller
    TD_GPU_NEAREST_MIP = 1 << 2, // between levels
    TD_GPU_NEAREST = TD_GPU_NEAREST_MAG | TD_GPU_NEAREST_MIN | TD_GPU_NEAREST_MIP,
    TD_GPU_NO_MIPMAPS = 1 << 3, // only the first level
    TD_GPU_REPEAT_U = 1 << 4,
    TD_GPU_REPEAT_V = 1 << 5,
    TD_GPU_REPEAT = TD_GPU_REPEAT_U | TD_GPU_REPEAT_V,
    TD_GPU_MIRROR_U = 1 << 6, // repeats, turning every other copy over
    TD_GPU_MIRROR_V = 1 << 7,
    // Stays sharp at a slant. Needs mipmaps and no NEAREST flag. Software devices ignore it.
    TD_GPU_ANISOTROPIC = 1 << 8,
    TD_GPU_COMPARE = 1 << 9, // for sampler2DShadow: 1 where the reference is at most the texel
} TdGpuSampling;

// Set whatever the pipeline's shaders read, and leave the rest zero.
typedef struct TdGpuDraw {
    const TdGpuPipeline *pipeline;
    struct {
        const TdGpuTexture *texture; // not a target of the same pass
        uint32_t sampling;           // TdGpuSampling
    } textures[TD_GPU_TEXTURES];
    TdGpuRange storage[TD_GPU_STORAGE];
    TdGpuRange uniforms[TD_GPU_UNIFORMS];
    TdGpuRange vertices[TD_GPU_VERTEX_BUFFERS];
    TdGpuRange indices; // optional
    bool wide_indices;  // 32 bits each, not 16
    TdRect scissor;     // in the target's pixels, cut to the pass's area; all zero for none
    uint32_t count;     // of indices, or else of vertices
    uint32_t instances; // 0 means 1
    // gl_VertexIndex and gl_InstanceIndex count from 0 on every back end, so there is no first
    // vertex or instance: move the ranges instead.
} TdGpuDraw;

// Passes in a row on the same targets cost no more than their draws, so draw the views of a split
// screen, or the cascades of a shadow map, one after the other into areas of one target.
typedef struct TdGpuPass {
    const TdGpuTexture *color, *depth; // one or both, of one size and as many samples
    // Where clip space lands, and all that the pass changes. It may reach past the targets' edges.
    // All zero for the whole of them.
    TdRect area;
    bool clear_color, clear_depth; // depth clears to far
    float background[4];
    const TdGpuDraw *draws;
    size_t draw_count;
} TdGpuPass;

// The device -----------------------------------------------------------------------------------

// A back end's own struct begins with this one.
typedef struct TdGpu {
    const struct TdGpuBackend *backend;
    char name[256];             // of the graphics card
    bool is_software;           // it runs on the processor
    bool is_validating;         // TANDEM_GPU_VALIDATE=1 has turned the driver's checks on
    uint32_t most_texture_size; // along a side
} TdGpu;

typedef struct TdGpuDef {
    const TdNativeWindow *window; // outlives the device; NULL needs no window system
    TdLog log;                    // validation messages arrive here as errors
} TdGpuDef;

typedef struct TdGpuStatistics {
    uint32_t objects;     // textures, buffers and pipelines that the caller has yet to destroy
    uint32_t allocations; // of device memory
    uint64_t bytes;       // in those
    uint32_t validation_messages; // since opening
    double frame_seconds;         // that the device spent on the latest frame known to be done
} TdGpuStatistics;

typedef struct TdGpuBackend {
    uint32_t version; // TD_GPU_VERSION
    const char *name; // "vulkan"

    // Picks the best device, or the one whose name holds $TANDEM_GPU.
    TdGpu *(*open)(const TdGpuDef *def, TdError *error);
    // Destroy its objects first.
    void (*close)(TdGpu *gpu);
    TdGpuStatistics (*statistics)(TdGpu *gpu);

    const TdGpuTexture *(*create_texture)(TdGpu *gpu, const TdGpuTexture *def, TdError *error);
    void (*destroy_texture)(TdGpu *gpu, const TdGpuTexture *texture);
    // Queues a change to part of a level, or with a zero `area` to all of it. Returns where the
    // caller puts the texels, in rows with no gap, before its next call to the device. A cube takes
    // that part of each face in turn.
    void *(*write_texture)(TdGpu *gpu, const TdGpuTexture *texture, uint32_t level, TdRect area,
                           TdError *error);
    // Waits for all queued work, then copies out the first level, in rows with no gap. Not for
    // cubes.
    bool (*read_texture)(TdGpu *gpu, const TdGpuTexture *texture, void *texels, TdError *error);

    // A buffer in the device's own memory, which never changes.
    const TdGpuBuffer *(*create_buffer)(TdGpu *gpu, const void *bytes, size_t size, TdError *error);
    void (*destroy_buffer)(TdGpu *gpu, const TdGpuBuffer *buffer);
    // Aligned memory for this frame's data. Any thread may fill it (never read it: that is slow)
    // until the next `submit`, `wait` or `read_texture`; draws may use it until the next `submit`.
    void *(*stream)(TdGpu *gpu, size_t size, TdGpuRange *range, TdError *error);

    const TdGpuPipeline *(*create_pipeline)(TdGpu *gpu, const TdGpuPipelineDef *def,
                                            TdError *error);
    void (*destroy_pipeline)(TdGpu *gpu, const TdGpuPipeline *pipeline);

    // The window's picture for this frame: a black target that lasts until `submit` and that
    // shaders cannot sample. Pass the window's size in pixels, but go by the target's. Gives NULL,
    // and succeeds, when there is nothing to draw on just now, as when the window is minimised.
    bool (*acquire)(TdGpu *gpu, uint32_t width, uint32_t height, bool vsync,
                    const TdGpuTexture **target, TdError *error);
    bool (*pass)(TdGpu *gpu, const TdGpuPass *pass, TdError *error);
    // Averages the samples of all of a colour target into another of its size and format.
    bool (*resolve)(TdGpu *gpu, const TdGpuTexture *from, const TdGpuTexture *to, TdError *error);
    // Ends the frame, and shows the window's picture if that was acquired. Blocks only while the
    // device is still busy with the frame before.
    bool (*submit)(TdGpu *gpu, TdError *error);
    // Returns when all queued work is done.
    bool (*wait)(TdGpu *gpu, TdError *error);

    // On Windows, presenting never waits for the window's thread, so another thread may do it.
    bool presents_alone;
} TdGpuBackend;

// What plugins/NAME.so exports. The table lasts as long as the plugin is loaded.
#define TD_GPU_BACKEND_SYMBOL "td_gpu_backend"
TD_API const TdGpuBackend *td_gpu_backend(void);
