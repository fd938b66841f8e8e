// The view widget: what it asks of the host, and the camera that it sees through.
#include "systems/camera/camera.h"
#include "systems/ui/ui_private.h"

static const TdCameraComponent *first_camera(const TdWorld *world, const TdColumn *cameras,
                                             TdEntity *entity) {
    for (uint32_t i = 0; i < cameras->count; i++) {
        const TdCameraComponent *row = td_column_row(cameras, i);
        if (cameras->slots[i] && row->active) {
            *entity = td_entity_at(world, cameras->slots[i]);
            return row;
        }
    }
    return NULL;
}

static bool aim(const TdInset *inset, TdGameInstance *shown, TdCamera *camera) {
    const TdGameContext *context = td_instance_context(shown, "ui");
    const TdColumn *cameras =
        td_world_find_column(td_instance_world(shown), "camera", &(TdError){0});
    if (!context || !cameras)
        return false;
    const TdUi *ui = context->system;
    TdEntity subject = {0};
    if (inset->subject)
        subject =
            td_scene_find(ui->scene, (TdEntity){0}, td_names_text(context->names, inset->subject));
    if (!subject.index && inset->extent <= 0)
        return false;
    TdEntity holder = subject;
    const TdCameraComponent *row = td_component(cameras, subject);
    row = row ? row : first_camera(context->world, cameras, &holder);
    *camera = td_camera_default(td_input_view(ui->input).y);
    if (row)
        *camera = td_camera_from_row(row, td_scene_world_matrix(ui->scene, holder), camera->height);
    camera->viewport = (TdRegion){0, 0, 1, 1};
    if (subject.index) { // slides the camera in its own plane until the subject is straight ahead
        TdVec3 target = td_scene_world_matrix(ui->scene, subject).origin, back = camera->pose.z;
        float distance = td_vec3_dot(td_vec3_sub(camera->pose.origin, target), back) /
                         td_ui_most(td_vec3_dot(back, back), 1e-12f);
        camera->pose.origin = td_vec3_add_scaled(target, back, distance);
    }
    camera->height = inset->extent > 0 ? inset->extent : camera->height;
    return true;
}

static int64_t tick_of(const TdViewWidget *view, int32_t tick) {
    return tick > 0 ? tick : (int64_t)((uint64_t)view->began + (uint64_t)tick);
}

bool td_ui_view_runs(const TdUi *ui, const TdViewWidget *view, uint32_t slot) {
    return (view->play || view->ticks[0] || view->ticks[1]) && view->age < INT32_MAX &&
           !td_entity_paused(ui->context->world, slot);
}

bool td_ui_describe_inset(const TdUi *ui, const TdNode *node, float lag, TdInset *inset) {
    enum {
        STEPS_IN_A_TICK = 1024
    };
    const TdViewWidget *view = node->row;
    bool past = view->ticks[0] || view->ticks[1];
    uint64_t speed = (uint64_t)(td_ui_least(td_ui_most(view->speed, 0), 8) * STEPS_IN_A_TICK);
    uint64_t steps = (uint64_t)td_ui_within(view->age, 0, INT32_MAX) * speed;
    float late = td_ui_view_runs(ui, view, node->entity.index) ? lag * (float)speed : 0;
    *inset = (TdInset){
        .key = (uint64_t)node->entity.generation << 32 | node->entity.index,
        .ticks = steps / STEPS_IN_A_TICK,
        .offset = ((float)(steps % STEPS_IN_A_TICK) - late) / STEPS_IN_A_TICK,
        .loops = view->loop,
        .overlays = view->widgets,
        .aim = aim,
        .subject = view->camera,
        .extent = view->height,
    };
    if (view->slot)
        inset->source = (TdInsetSource){TD_INSET_SLOT, ui->edition, view->slot};
    else if (view->scene)
        inset->source = (TdInsetSource){TD_INSET_SCENE, .name = view->scene};
    else
        inset->source = (TdInsetSource){TD_INSET_PAST, .first = tick_of(view, view->ticks[0]),
                                        .last = tick_of(view, view->ticks[1])};
    return view->slot || view->scene || past;
}
