#include "systems/light/light.h"

#include "runtime/game/draw.h"
#include "systems/scene/bounds.h"
#include "systems/scene/scene.h"

#define RADIANS ((float)(TD_PI / 180))

typedef struct Lights {
    const TdScene *scene;
    const TdColumn *lights, *skies;
} Lights;

static const TdField quality_fields[] = {
    TD_FIELD(TdQuality, samples, TD_UINT, .initial.number = 4, .minimum = 1, .maximum = 4,
             .doc = "For each pixel: 4 smooths edges, and 1 is faster."),
    TD_FIELD(TdQuality, anisotropy, TD_BOOL, .initial.number = true,
             .doc = "Keeps textures sharp where they are seen at a slant."),
    TD_FIELD(TdQuality, shadow_cascades, TD_UINT, .initial.number = 4, .maximum = TD_MOST_CASCADES,
             .doc = "Shadow maps for each camera, the finest nearest to it; 0 for no shadows."),
    TD_FIELD(TdQuality, shadow_size, TD_UINT, .initial.number = 1024, .minimum = 64,
             .maximum = 4096, .doc = "Texels along the side of each."),
    TD_FIELD(TdQuality, shadow_distance, TD_FLOAT, .initial.number = 100,
             .flags = TD_FIELD_POSITIVE,
             .doc = "How far from the camera shadows reach. Less makes them sharper."),
    TD_FIELD(TdQuality, detail_error, TD_FLOAT, .initial.number = 1, .maximum = 1000,
             .doc = "Pixels by which a simpler level of a mesh may stray; 0 for full detail."),
    TD_FIELD(TdQuality, impostor_size, TD_FLOAT, .initial.number = 32, .maximum = 10000,
             .doc = "Members of a crowd that are fewer pixels tall are drawn as flat pictures."),
    TD_FIELD(TdQuality, frustum_culling, TD_BOOL, .initial.number = true,
             .doc = "Skips what is out of sight."),
    TD_FIELD(TdQuality, occlusion_culling, TD_BOOL, .initial.number = true,
             .doc = "Skips what large, simple meshes hide."),
};

static bool open_quality(void *extension, const TdExtensionOpen *open, TdError *error) {
    (void)open;
    uint32_t samples = ((const TdQuality *)extension)->samples;
    return samples == 1 || samples == 4 ||
           td_fail(error, "graphics.samples is 1 or 4, not %u", samples);
}

static const TdExtensionDecl extension = {
    .settings = TD_TYPE("graphics", TdQuality, quality_fields),
    .doc = "The quality of 3D drawing. None of it changes how a game plays.",
    .open = open_quality,
};

static const TdField light_fields[] = {
    TD_FIELD(TdLightComponent, type, TD_CHOICE, .choices = TD_NAMES("directional", "point", "spot"),
             .doc = "Like the sun, a bulb or a torch."),
    TD_FIELD(TdLightComponent, color, TD_COLOR, .initial.vector = {1, 1, 1, 1},
             .doc = "Its colour."),
    TD_FIELD(TdLightComponent, intensity, TD_FLOAT, .initial.number = 1, .maximum = 1e9,
             .doc = "At 1, a matt surface that faces it shows its own colour; for a point or spot, "
                    "from 1 unit away."),
    TD_FIELD(TdLightComponent, range, TD_FLOAT, .maximum = 1e9,
             .doc =
                 "Point and spot: where it has faded out. Left at 0, where it is too dim to see."),
    TD_FIELD(TdLightComponent, inner_angle, TD_FLOAT, .initial.number = 20, .maximum = 90,
             .doc = "Spot: degrees from its axis at which it starts to fade."),
    TD_FIELD(TdLightComponent, outer_angle, TD_FLOAT, .initial.number = 30, .maximum = 90,
             .doc = "Spot: degrees from its axis at which it ends."),
    TD_FIELD(TdLightComponent, shadows, TD_BOOL, .initial.number = true,
             .doc = "Whether it casts them. Only the brightest directional light can."),
};

static const TdField sky_fields[] = {
    TD_FIELD(TdSkyComponent, zenith, TD_COLOR, .initial.vector = {0.36f, 0.56f, 0.86f, 1},
             .doc = "Its colour overhead."),
    TD_FIELD(TdSkyComponent, horizon, TD_COLOR, .initial.vector = {0.8f, 0.87f, 0.94f, 1},
             .doc = "Its colour at the horizon."),
    TD_FIELD(TdSkyComponent, ground, TD_COLOR, .initial.vector = {0.47f, 0.45f, 0.42f, 1},
             .doc = "The colour below the horizon."),
    TD_FIELD(TdSkyComponent, visible, TD_BOOL, .initial.number = true,
             .doc = "False shows the camera's background instead; the sky still gives light."),
    TD_FIELD(TdSkyComponent, ambient, TD_FLOAT, .initial.number = 0.8, .maximum = 1e6,
             .doc = "Scales the light that those colours give; 0 for none."),
    TD_FIELD(TdSkyComponent, sun_size, TD_FLOAT, .initial.number = 2, .maximum = 45,
             .doc = "Degrees across the disc of the brightest directional light; 0 hides it."),
    TD_FIELD(TdSkyComponent, clouds, TD_FLOAT, .maximum = 1,
             .doc = "The share of it that clouds cover."),
    TD_FIELD(TdSkyComponent, fog, TD_FLOAT, .maximum = 1e6,
             .doc = "Its density: at 0.01, what is 70 units away is half hidden."),
    TD_FIELD(TdSkyComponent, fog_color, TD_COLOR, .initial.vector = {0, 0, 0, 0},
             .doc = "Laid over the horizon's colour, which is all that shows at an alpha of 0."),
    TD_FIELD(TdSkyComponent, exposure, TD_FLOAT, .initial.number = 1, .maximum = 1e6,
             .doc = "Scales all light."),
    TD_FIELD(TdSkyComponent, tone_mapping, TD_CHOICE,
             .choices = TD_NAMES("neutral", "filmic", "none"),
             .doc = "How bright light fits the screen: keeping colours, with more contrast, or by "
                    "clipping."),
};

static const TdComponentDecl components[] = {
    {TD_TYPE("light", TdLightComponent, light_fields),
     .doc = "Lights models, shining down the entity's -Z. Sprites are unlit."},
    {TD_TYPE("sky", TdSkyComponent, sky_fields),
     .doc = "The sky with its light, fog and exposure. Of several, the latest counts."},
};

static TdEnvironment environment_of(const TdSkyComponent *sky) {
    TdVec3 horizon = td_color_linear(sky->horizon);
    return (TdEnvironment){
        sky->visible,     td_color_linear(sky->zenith),
        horizon,          td_color_linear(sky->ground),
        sky->ambient,     sky->sun_size * RADIANS,
        sky->clouds,      td_vec3_lerp(horizon, td_color_linear(sky->fog_color), sky->fog_color.a),
        sky->fog,         sky->exposure,
        sky->tone_mapping};
}

static TdLight light_of(const TdLightComponent *row, TdMatrix pose) {
    return (TdLight){row->type,
                     pose.origin,
                     td_vec3_scale(pose.z, -1),
                     td_vec3_scale(td_color_linear(row->color), row->intensity),
                     row->range,
                     row->inner_angle * RADIANS,
                     row->outer_angle * RADIANS,
                     row->shadows};
}

static bool add_sky(const TdColumn *skies, TdDraw *draw, TdError *error) {
    for (uint32_t i = skies->count; i-- > 0;) {
        if (skies->slots[i]) {
            TdEnvironment environment = environment_of(td_column_row(skies, i));
            return td_draw_environment(draw, &environment, error);
        }
    }
    return true;
}

static bool add_lights(const TdGameContext *context, TdDraw *draw, TdError *error) {
    const Lights *all = context->system;
    td_draw_quality(draw, td_context_extension(context, "graphics"));
    TdScenePoses poses = td_scene_poses(all->scene);
    for (uint32_t i = 0; i < all->lights->count; i++) {
        uint32_t slot = all->lights->slots[i];
        if (!slot)
            continue;
        TdLight light = light_of(td_column_row(all->lights, i),
                                 td_draw_pose(draw, &poses.previous[slot], &poses.current[slot]));
        if (!td_draw_light(draw, &light, error))
            return false;
    }
    return add_sky(all->skies, draw, error);
}

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(Lights *)context->system = (Lights){td_context_system(context, "scene"),
                                          td_world_column(context->world, &components[0]),
                                          td_world_column(context->world, &components[1])};
    return true;
}

static const TdGameSystemDecl light_system = {
    .name = "light",
    .doc = "Lights and the sky, for what is drawn in 3D.",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .size = sizeof(Lights),
    .components = TD_LIST(components),
    .init = init,
    .lights = add_lights,
};

static const TdBoundsDecl bounds = {components, .outline = td_light_outline, .is_solid = true};

bool td_light_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_extension(registry, &extension, error) &&
           td_registry_add(registry, TD_KIND_BOUNDS, "light", &bounds, error) &&
           td_registry_add_system(registry, &light_system, error);
}
