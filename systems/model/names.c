// The names in a model.
#include "systems/model/model.h"

// NULL past the last.
static const char *name_at(const TdModel *model, TdModelList list, size_t i) {
    switch (list) {
    case TD_MODEL_NODES:
        return i < model->nodes.count ? model->nodes.items[i].name : NULL;
    case TD_MODEL_MATERIALS:
        return i < model->materials.count ? model->materials.items[i].name : NULL;
    case TD_MODEL_CLIPS:
        return i < model->clips.count ? model->clips.items[i].name : NULL;
    case TD_MODEL_MORPHS:
        break;
    }
    return i < model->weight_names.count ? model->weight_names.items[i] : NULL;
}

int32_t td_model_index(const TdModel *model, TdModelList list, TdName name) {
    const char *each;
    for (int32_t i = 0; name && (each = name_at(model, list, (size_t)i)); i++)
        if (td_name(each) == name)
            return i;
    return TD_MODEL_NONE;
}

int32_t td_model_require(const TdModel *model, TdModelList list, const char *name, TdError *error) {
    static const char *const nouns[] = {"node", "material", "clip", "morph target"};
    int32_t index = td_model_index(model, list, td_name(name));
    if (index != TD_MODEL_NONE)
        return index;
    TdSuggestion suggestion = {.wanted = name};
    const char *each;
    for (size_t i = 0; (each = name_at(model, list, i)); i++)
        td_suggestion_offer(&suggestion, each);
    td_fail(error, "the model has no %s \"%s\"", nouns[list], name);
    td_error_suggest(error, &suggestion);
    return TD_MODEL_NONE;
}

void td_model_list_names(const TdModel *model, TdModelList list, TdArena *arena, TdValue *names) {
    const char *each;
    for (size_t i = 0; (each = name_at(model, list, i)); i++) {
        const char *copy = *each ? td_arena_text(arena, each, strlen(each)) : NULL;
        if (copy)
            td_value_add(arena, names, NULL, td_string(copy));
    }
}

void td_models_list_names(TdModels *models, TdEntity entity, TdModelList list, TdArena *arena,
                          TdValue *names) {
    const TdModel *model;
    if (td_models_file(models, entity, &model, &(TdError){0}) && model)
        td_model_list_names(model, list, arena, names);
}
