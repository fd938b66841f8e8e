#include "runtime/render/camera.h"

TdCamera td_camera_default(float height) {
    return (TdCamera){
        .pose = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        .height = height,
        .fov = 60,
        .near_clip = 0.1f,
        .far_clip = 10000,
        .background = {0, 0, 0, 1},
        .viewport = {0, 0, 1, 1},
    };
}

static TdVec3 unit_or(TdVec3 v, TdVec3 otherwise) {
    float length = td_vec3_length(v);
    return length > 0 ? (TdVec3){v.x / length, v.y / length, v.z / length} : otherwise;
}

TdMatrix td_camera_axes(const TdCamera *camera) {
    TdVec3 z = unit_or(camera->pose.z, (TdVec3){0, 0, 1});
    TdVec3 x = unit_or(td_vec3_cross(camera->pose.y, z), (TdVec3){1, 0, 0});
    return (TdMatrix){x, td_vec3_cross(z, x), z, camera->pose.origin};
}

// Half the height that is seen: anywhere, or in perspective at a distance of 1.
static float half_height(const TdCamera *camera) {
    return camera->projection == TD_PERSPECTIVE ? (float)td_tan(camera->fov * (TD_PI / 360))
                                                : camera->height / 2;
}

// Makes one clip coordinate `scale` times the distance along `axis` from `origin`, plus `offset`.
static void set_row(TdFrustum *frustum, int row, TdVec3 origin, TdVec3 axis, float scale,
                    float offset) {
    frustum->clip_from_world[0][row] = axis.x * scale;
    frustum->clip_from_world[1][row] = axis.y * scale;
    frustum->clip_from_world[2][row] = axis.z * scale;
    frustum->clip_from_world[3][row] = offset - td_vec3_dot(axis, origin) * scale;
}

TdFrustum td_camera_frustum(const TdCamera *camera, float aspect) {
    TdMatrix pose = td_camera_axes(camera);
    float half = half_height(camera);
    TdFrustum frustum = {.forward = td_vec3_scale(pose.z, -1), .half_height = half};
    set_row(&frustum, 0, pose.origin, pose.x, 1 / (half * aspect), 0);
    set_row(&frustum, 1, pose.origin, pose.y, 1 / half, 0);
    if (camera->projection == TD_PERSPECTIVE) {
        float scale = camera->far_clip / (camera->far_clip - camera->near_clip);
        set_row(&frustum, 2, pose.origin, frustum.forward, scale, -scale * camera->near_clip);
        set_row(&frustum, 3, pose.origin, frustum.forward, 1, 0);
    } else {
        // A hair over, so that rounding never clips what stands right at the limit.
        set_row(&frustum, 2, pose.origin, frustum.forward, 0.49999f / TD_ORTHOGRAPHIC_REACH, 0.5f);
        set_row(&frustum, 3, pose.origin, frustum.forward, 0, 1);
    }
    return frustum;
}

// The middle of the viewport in pixels, and the world units to a pixel (as for half_height).
static float measure(const TdCamera *camera, TdVec2 size, TdVec2 *middle) {
    const TdRegion *port = &camera->viewport;
    *middle = (TdVec2){(port->x + port->width / 2) * size.x, (port->y + port->height / 2) * size.y};
    return 2 * half_height(camera) / (port->height * size.y);
}

TdRay td_camera_ray(const TdCamera *camera, TdVec2 size, TdVec2 pixel) {
    TdMatrix pose = td_camera_axes(camera);
    TdVec2 middle;
    float units = measure(camera, size, &middle);
    TdVec3 across = td_matrix_direction(
        &pose, (TdVec3){(pixel.x - middle.x) * units, (middle.y - pixel.y) * units, 0});
    TdVec3 forward = td_vec3_sub((TdVec3){0}, pose.z);
    if (camera->projection == TD_PERSPECTIVE)
        return (TdRay){pose.origin, unit_or(td_vec3_add(across, forward), forward)};
    return (TdRay){td_vec3_add(pose.origin, across), forward};
}

bool td_camera_project(const TdCamera *camera, TdVec2 size, TdVec3 point, TdVec2 *pixel) {
    TdMatrix pose = td_camera_axes(camera);
    TdVec2 middle;
    TdVec3 offset = td_vec3_sub(point, pose.origin);
    float units = measure(camera, size, &middle);
    if (camera->projection == TD_PERSPECTIVE)
        units *= -td_vec3_dot(offset, pose.z);
    if (!(units > 0))
        return false;
    *pixel = (TdVec2){middle.x + td_vec3_dot(offset, pose.x) / units,
                      middle.y - td_vec3_dot(offset, pose.y) / units};
    return true;
}
