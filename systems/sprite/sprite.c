#include "systems/sprite/sprite.h"

#include "resources/image.h"
#include "resources/project.h"
#include "runtime/game/draw.h"
#include "systems/scene/bounds.h"
#include "systems/scene/scene.h"

_Static_assert(sizeof(TdSprite) == offsetof(TdSprite, pixelated) + 1, "a sprite has no padding");

enum {
    REMEMBERED_IMAGES = 64
};

typedef struct Sprites {
    const TdColumn *column;
    const TdScene *scene;
    const TdSpriteSettings *settings;
    TdAssetSet images;
} Sprites;

static const TdField setting_fields[] = {
    TD_FIELD(TdSpriteSettings, pixelated, TD_BOOL,
             .doc = "Draws every sprite with sharp, square pixels."),
    TD_FIELD(TdSpriteSettings, y_sort, TD_ARRAY, .element = TD_INT,
             .doc = "The layers in which a sprite whose bottom edge is lower is drawn in front."),
};

static const TdExtensionDecl extension = {
    .settings = TD_TYPE("sprite", TdSpriteSettings, setting_fields),
    .doc = "How sprites are drawn.",
};

static const TdField sprite_fields[] = {
    TD_FIELD(TdSprite, image, TD_ASSET, .asset_type = TD_ASSET_IMAGE,
             .doc = "The picture; with none, a plain rectangle."),
    TD_FIELD(TdSprite, size, TD_VEC2,
             .doc = "Width and height in world units. Left at [0, 0], a unit for each pixel of "
                    "the picture, or 1 by 1 without one."),
    TD_FIELD(TdSprite, color, TD_COLOR, .initial.vector = {1, 1, 1, 1},
             .doc = "Multiplies the picture."),
    TD_FIELD(TdSprite, source, TD_FIXED, .element = TD_INT, .maximum = TD_IMAGE_MOST_SIDE,
             .doc = "The part of the picture to show: x, y, width and height in pixels from its "
                    "top left. A width or height of 0 reaches to the edge."),
    TD_FIELD(TdSprite, layer, TD_INT,
             .doc = "Higher layers cover lower ones, whatever their depth."),
    TD_FIELD(TdSprite, flip_x, TD_BOOL, .doc = "Mirrors left and right."),
    TD_FIELD(TdSprite, flip_y, TD_BOOL, .doc = "Mirrors top and bottom."),
    TD_FIELD(TdSprite, visible, TD_BOOL, .initial.number = 1, .doc = "Whether it is drawn."),
    TD_FIELD(TdSprite, pixelated, TD_BOOL, .doc = "Shows sharp, square pixels, not smoothed ones."),
};

static const TdComponentDecl components[] = {
    {TD_TYPE("sprite", TdSprite, sprite_fields), .doc = "An unlit picture, centred on the entity."},
};

// Drawing --------------------------------------------------------------------------------------

typedef struct Drawing {
    Sprites *sprites;
    const TdDraw *draw;
    TdScenePoses poses;
} Drawing;

// What one thread has looked up, which spares it the set's lock.
typedef struct Remembered {
    TdAssetId id;
    const TdImage *image;
    bool pending;
} Remembered;

// What follows from a sprite's row alone. Neighbouring rows are often alike, and then share it.
typedef struct Look {
    TdPaint paint;
    TdQuad quad;      // its colour and texels
    TdVec2 half_size; // negative where flipped
} Look;

// Cuts one axis of a source rectangle to the image. Returns the texels that are left.
static int32_t cut_source(int32_t start, int32_t length, uint32_t side, uint16_t *texels) {
    int32_t size = (int32_t)side;
    start = start < 0 ? 0 : start < size ? start : size;
    length = length > 0 && length < size - start ? length : size - start;
    texels[0] = (uint16_t)start;
    texels[2] = (uint16_t)(start + length);
    return length;
}

static Remembered look_up(const Drawing *drawing, TdAssetId id) {
    TdAssetSet *images = &drawing->sprites->images;
    Remembered found = {id};
    found.image = drawing->draw->hurried ? td_image_set_try(images, id, &found.pending)
                                         : td_image_set_find(images, id);
    return found;
}

// False when there is nothing to see.
static bool look_of(const Drawing *drawing, const TdSprite *sprite, Remembered *remembered,
                    Look *look) {
    *look = (Look){.quad.color = td_quad_color(sprite->color)};
    if (!sprite->visible || !look->quad.color)
        return false;
    if (sprite->pixelated || drawing->sprites->settings->pixelated)
        look->paint.flags = TD_PAINT_NEAREST;
    if (sprite->image) {
        remembered += sprite->image % REMEMBERED_IMAGES;
        if (remembered->id != sprite->image)
            *remembered = look_up(drawing, sprite->image);
        if (remembered->pending)
            return false;
        look->paint.image = remembered->image;
    }

    const TdImage *image = look->paint.image;
    uint16_t *texels = look->quad.texels;
    int32_t width = sprite->image ? TD_FALLBACK_SIDE : 1, height = width;
    if (image) {
        width = cut_source(sprite->source[0], sprite->source[2], image->width, texels);
        height = cut_source(sprite->source[1], sprite->source[3], image->height, texels + 1);
        if ((uint32_t)width < image->width || (uint32_t)height < image->height)
            look->paint.flags |= TD_PAINT_PART;
    } else {
        texels[2] = texels[3] = (uint16_t)width;
        look->paint.flags |= sprite->image ? TD_PAINT_MISSING | TD_PAINT_NEAREST : 0;
    }
    bool natural = sprite->size.x == 0 && sprite->size.y == 0;
    TdVec2 size = natural ? (TdVec2){(float)width, (float)height} : sprite->size;
    look->half_size = (TdVec2){size.x * (sprite->flip_x ? -0.5f : 0.5f),
                               size.y * (sprite->flip_y ? -0.5f : 0.5f)};
    return width > 0 && height > 0;
}

// A sprite lies along its entity's X and Y axes.
static bool same_plane(const TdMatrix *a, const TdMatrix *b) {
    return memcmp(a, b, offsetof(TdMatrix, z)) == 0;
}

static void add_quads(const void *user, size_t first, size_t end, TdQuads *quads) {
    const Drawing *drawing = user;
    const TdDraw draw = *drawing->draw;
    const TdSpriteSettings settings = *drawing->sprites->settings;
    const TdScenePoses poses = drawing->poses;
    const TdSprite *rows = drawing->sprites->column->rows;
    const uint32_t *slots = drawing->sprites->column->slots;
    const bool has_depth = draw.camera->projection == TD_PERSPECTIVE;
    Remembered remembered[REMEMBERED_IMAGES] = {0};
    Look look = {0};
    bool shows = false;
    // Most sprites are turned and scaled like the one before, so the look keeps its edges and its
    // level. This is the pose that those were made for, if it stood still.
    const TdMatrix *shaped = NULL;
    for (size_t row = first; row < end; row++) {
        if (row == first || memcmp(&rows[row], &rows[row - 1], sizeof *rows) != 0) {
            shows = look_of(drawing, &rows[row], remembered, &look);
            shaped = NULL;
        }
        if (!shows || !slots[row])
            continue;
        const TdMatrix *previous = &poses.previous[slots[row]], *pose = &poses.current[slots[row]];
        const bool still = draw.lag == 0 || same_plane(previous, pose);
        const bool reshaped = !shaped || !still || !same_plane(shaped, pose);
        if (reshaped) {
            TdMatrix between = still ? *pose : td_draw_pose(&draw, previous, pose);
            look.quad.right = td_vec3_scale(between.x, look.half_size.x);
            look.quad.up = td_vec3_scale(between.y, look.half_size.y);
            shaped = still ? pose : NULL;
        }
        TdQuad quad = look.quad;
        quad.center =
            draw.lag == 0 ? pose->origin : td_vec3_lerp(pose->origin, previous->origin, draw.lag);
        if (look.paint.image && (reshaped || has_depth))
            look.paint.level = td_quad_level(&quad, td_draw_pixel_size(&draw, quad.center));
        if (td_frustum_sees(&draw.frustum, quad.center, quad.right, quad.up))
            td_quads_add(quads, &look.paint,
                         td_sprite_order(&settings, &draw, rows[row].layer, &quad), &quad);
    }
}

static bool draw_sprites(const TdGameContext *context, TdDraw *draw, TdError *error) {
    Sprites *sprites = context->system;
    Drawing drawing = {sprites, draw, td_scene_poses(sprites->scene)};
    return td_draw_quads(draw, sprites->column->count, add_quads, &drawing, error);
}

// The system -----------------------------------------------------------------------------------

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(Sprites *)context->system = (Sprites){
        td_world_column(context->world, &components[0]),
        td_context_system(context, "scene"),
        td_context_extension(context, "sprite"),
        {td_resource_assets(context->resource), context->presentation},
    };
    return true;
}

static bool derive(TdGameContext *context, TdError *error) {
    (void)error;
    td_asset_set_age(&((Sprites *)context->system)->images);
    return true;
}

static void destroy(TdGameContext *context) {
    td_asset_set_free(&((Sprites *)context->system)->images);
}

static const TdGameSystemDecl sprite_system = {
    .name = "sprite",
    .doc = "Draws pictures and plain rectangles.",
    .version = 1,
    .needs = TD_NAMES("scene", "camera"),
    .size = sizeof(Sprites),
    .components = TD_LIST(components),
    .init = init,
    .destroy = destroy,
    .derive = derive,
    .draw = draw_sprites,
};

static bool measure(const TdGameContext *context, const void *row, TdEntityBounds *bounds) {
    const TdSprite *sprite = row;
    Drawing drawing = {context->system, &(TdDraw){.hurried = false}};
    Remembered remembered[REMEMBERED_IMAGES] = {0};
    Look look;
    if (!look_of(&drawing, sprite, remembered, &look))
        return false;
    TdVec3 half = {fabsf(look.half_size.x), fabsf(look.half_size.y), 0};
    *bounds = (TdEntityBounds){td_vec3_scale(half, -1), half, sprite->layer};
    return true;
}

static const TdBoundsDecl sprite_bounds = {components, measure};

bool td_sprite_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_extension(registry, &extension, error) &&
           td_registry_add(registry, TD_KIND_BOUNDS, "sprite", &sprite_bounds, error) &&
           td_registry_add_system(registry, &sprite_system, error);
}
