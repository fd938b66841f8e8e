// Adding entities to a scene: from a menu, or for a file that was dropped.
#include "editor/scene/scenes.h"

#include "editor/widgets/choosers.h"
#include "systems/scene/template.h"

static const TdRegistry *registry_of(const TdSceneTab *tab) {
    return td_resource_registry(td_instance_resource(tab->stage.instance));
}

static void add_at(TdEditor *editor, TdSceneTab *tab, TdValue entity, TdItem parent, TdVec3 at) {
    TdArena *arena = &editor->frame;
    if (!parent && (at.x != 0 || at.y != 0 || at.z != 0)) {
        // To what the eye can tell, and no more.
        float unit = td_scene_grid_step(tab);
        unit = td_scenes(editor)->snap ? unit : powf(10, floorf(log10f(unit / 10)));
        float position[] = {roundf(at.x / unit) * unit, roundf(at.y / unit) * unit,
                            roundf(at.z / unit) * unit};
        TdValue numbers = td_value_short_floats(arena, position, 3);
        TdValue components =
            td_value_with(arena, NULL, TD_NAMES("transform", "position"), &numbers);
        const TdValue *own = td_value_find(&entity, "components");
        components = own ? td_value_merge(arena, &components, own) : components;
        entity = td_value_with(arena, &entity, TD_NAMES("components"), &components);
    }
    TdError error;
    td_scene_did(editor, td_edit_create(&tab->stage, &entity, parent, &error), &error);
    td_editor_show_panel(editor, tab->stage.document->path, false);
    editor->document = tab->stage.document;
}

static TdValue named(TdEditor *editor, const char *id) {
    TdValue name = td_string(id);
    return td_value_with(&editor->frame, NULL, TD_NAMES("id"), &name);
}

TdValue td_scene_first_fields(TdEditor *editor, const TdSceneTab *tab, const char *component) {
    // A sprite's own default is a speck in a game that counts in pixels.
    float side = td_scene_grid_step(tab);
    TdValue size = td_value_short_floats(&editor->frame, (float[]){side, side}, 2);
    TdValue perspective = td_string("perspective"), words = td_string("Text");
    if (!strcmp(component, "sprite"))
        return td_value_with(&editor->frame, NULL, TD_NAMES("size"), &size);
    if (!strcmp(component, "text") || !strcmp(component, "label") || !strcmp(component, "button"))
        return td_value_with(&editor->frame, NULL, TD_NAMES("text"), &words);
    if (!strcmp(component, "camera") && tab->viewport.free.is_3d)
        return td_value_with(&editor->frame, NULL, TD_NAMES("projection"), &perspective);
    return td_object();
}

void td_scene_add(TdEditor *editor, TdSceneTab *tab, const char *component, TdItem parent,
                  TdVec3 at) {
    TdValue entity = named(editor, component ? component : "entity");
    if (component) {
        TdValue fields = td_scene_first_fields(editor, tab, component);
        entity = td_value_with(&editor->frame, &entity, TD_NAMES("components", component), &fields);
    }
    add_at(editor, tab, entity, parent, at);
}

// It is the one with such a field nearest its top, and between equals one that can be picked.
const TdComponentDecl *td_scene_component_for(const TdRegistry *registry, const char *type,
                                              const TdField **field) {
    const TdComponentDecl *best = NULL, *decl;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; (decl = td_registry_at(registry, TD_KIND_COMPONENT, i)); i++) {
        for (size_t j = 0; !decl->internal && j < decl->type.fields.count; j++) {
            const TdField *each = &decl->type.fields.items[j];
            size_t rank =
                2 * j + !td_registry_find(registry, TD_KIND_BOUNDS, decl->type.name, NULL);
            if (each->kind == TD_ASSET && each->asset_type && !strcmp(each->asset_type, type) &&
                rank < best_rank) {
                best = decl;
                best_rank = rank;
                *field = each;
            }
        }
    }
    return best;
}

void td_scene_add_asset(TdEditor *editor, TdSceneTab *tab, const char *path, TdItem parent,
                        TdItem target, TdVec3 at) {
    TdArena *arena = &editor->frame;
    const TdAssetTypeDecl *type =
        td_assets_type_of(td_resource_assets(editor->workspace->resource), path);
    TdValue file = td_string(path), entity = named(editor, td_editor_file_title(editor, path));
    const TdField *field = NULL;
    const TdComponentDecl *decl = type && tab->stage.instance
                                      ? td_scene_component_for(registry_of(tab), type->name, &field)
                                      : NULL;
    if (!strcmp(path, tab->stage.document->path)) {
        td_editor_say(editor, TD_LOG_ERROR, "A scene cannot hold a copy of itself.");
    } else if (type && !strcmp(type->name, TD_ASSET_SCENE)) {
        add_at(editor, tab, td_value_with(arena, &entity, TD_NAMES("prefab"), &file), parent, at);
    } else if (!decl) {
        td_editor_say(editor, TD_LOG_ERROR, "No component takes a file such as %s.", path);
    } else if (target && !strcmp(type->name, "script")) {
        TdChange change = {TD_CHANGE_ADD, "script",
                           .value = td_value_with(arena, NULL, TD_NAMES("file"), &file)};
        TdError error;
        td_selection_set(&tab->stage.document->selection, target);
        td_scene_did(editor, td_edit_components(&tab->stage, &change, &error), &error);
        editor->document = tab->stage.document;
    } else {
        add_at(editor, tab,
               td_value_with(arena, &entity, TD_NAMES("components", decl->type.name, field->name),
                             &file),
               parent, at);
    }
}

void td_scene_add_menu(TdEditor *editor, TdSceneTab *tab, TdItem parent, TdVec3 at) {
    if (!tab->stage.instance)
        return;
    const TdWorld *world = td_instance_world(tab->stage.instance);
    const TdComponentDecl *decl, *chosen = NULL;
    int shown = 0;
    td_popup_search(editor);
    td_gui_begin_child("list", (TdVec2){0, td_gui_scaled(300)}, 0);
    bool empty = td_popup_offer(editor, TD_ICON_ENTITY, "Empty", &shown);
    // What can be seen comes first.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; (decl = td_registry_at(registry_of(tab), TD_KIND_COMPONENT, i)); i++) {
            const char *name = decl->type.name;
            bool first = td_registry_find(registry_of(tab), TD_KIND_BOUNDS, name, NULL) ||
                         !strcmp(name, "camera");
            if (first == (pass > 0) || decl->internal || decl->on_every_entity ||
                !strcmp(name, "script") || !td_world_column(world, decl))
                continue;
            int before = shown;
            chosen = td_popup_offer(editor, td_component_icon(name), td_field_title(editor, name),
                                    &shown)
                         ? decl
                         : chosen;
            td_gui_tip(shown > before ? decl->doc : NULL);
        }
    }
    td_gui_end_child();
    // A widget shows only in the game's view.
    if (chosen &&
        td_world_column(world, chosen)->owner == td_instance_context(tab->stage.instance, "ui"))
        tab->viewport.is_free = false;
    if (empty || chosen)
        td_scene_add(editor, tab, chosen ? chosen->type.name : NULL, parent, at);
}
