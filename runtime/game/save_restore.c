// From a save to an instance: its sections become a snapshot in today's layout.
#include "runtime/game/instance_private.h"
#include "runtime/game/save_section.h"

#include <inttypes.h>

uint32_t td_save_game_version(const TdGameResource *resource) {
    const TdSaveSettings *settings = td_resource_extension(resource, "saves");
    return settings ? settings->version : 1;
}

static const TdSaveSection *section_of(const TdSave *save, const TdGameSystemDecl *system) {
    const TdSaveSection *section = td_save_section(save, system->name);
    for (const char *const *name = system->old_names; !section && name && *name; name++)
        section = td_save_section(save, *name);
    return section;
}

bool td_save_check_game(const TdSave *save, const TdGameResource *resource, TdError *error) {
    const char *game = td_save_text(save, "game"), *id = td_save_game_id(resource);
    int64_t version = td_save_number(save, "game_version");
    if (!strcmp(td_save_text(save, "kind"), TD_SAVE_KIND_PROFILE))
        return td_fail_at(error, save->file, 0, "this is a profile, not a saved game");
    if (strcmp(game, id) != 0)
        return td_fail_at(error, save->file, 0, TD_FOREIGN_SAVE, game, id);
    if (version > td_save_game_version(resource))
        return td_fail_at(error, save->file, 0,
                          "the save is from a newer version of the game: it has version %" PRId64
                          ", and this one reads up to %u; update the game",
                          version, td_save_game_version(resource));
    const TdGameSystemDecl *system;
    for (size_t i = 0; (system = td_resource_system(resource, i)); i++) {
        const TdSaveSection *section = section_of(save, system);
        if (section && section->version > system->version)
            return td_fail_at(error, save->file, 0,
                              "the save is from a newer version of the game: its system \"%s\" has "
                              "version %u, and this one reads up to %u; update the game",
                              system->name, section->version, system->version);
    }
    return true;
}

typedef struct Builder {
    const TdSave *save;
    TdGameInstance *instance;
    TdSavedWorld world;
    TdBuffer world_bytes, section_bytes; // scratch
    TdBuffer snapshot;
} Builder;

static bool append_section(Builder *builder, const TdSaveSection *section,
                           const TdGameContext *context, TdError *error) {
    const TdGameSystemDecl *system = context->decl;
    TdConversion conversion = {.system = system,
                               .version = section->version,
                               .world = &builder->world,
                               .names = context->names};
    if (!strcmp(td_save_text(builder->save, "kind"), TD_SAVE_KIND_SLOT) &&
        td_type_has_flags(&system->state, TD_FIELD_OUTSIDE))
        conversion.running = context->system;
    const TdSavedSystem *saved = &conversion.saved;
    if (!td_save_system(builder->save, section, context->names, &builder->section_bytes,
                        &conversion.saved, error))
        return false;

    TdReader schema = td_registry_schema(td_resource_registry(context->resource), system);
    if (section->version == system->version && !conversion.running &&
        schema.left == saved->schema.left && !memcmp(schema.at, saved->schema.at, schema.left)) {
        td_buffer_write(&builder->snapshot, saved->data.at, saved->data.left);
        return true;
    }
    return td_save_convert(&conversion, &builder->snapshot, error) ||
           td_fail_within(error, "cannot load system \"%s\"", system->name);
}

static bool build(Builder *builder, TdError *error) {
    const TdSave *save = builder->save;
    TdBuffer *out = &builder->snapshot;
    TdReader world;
    if (!td_save_check_game(save, td_instance_resource(builder->instance), error) ||
        !td_save_world(save, &builder->world_bytes, &builder->world, &world, error))
        return false;
    td_buffer_write(out, world.at, world.left);
    // A system that the save lacks gets no section, and so its defaults.
    const TdGameContext *context;
    uint32_t count = 0;
    for (size_t i = 0; (context = td_instance_context_at(builder->instance, i)); i++)
        count += section_of(save, context->decl) != NULL;
    td_buffer_u32(out, count);

    for (size_t i = 0; (context = td_instance_context_at(builder->instance, i)); i++) {
        const TdSaveSection *section = section_of(save, context->decl);
        if (!section)
            continue;
        td_buffer_u64(out, td_name(context->decl->name));
        td_buffer_u64(out, 0);
        size_t start = out->size;
        if (!append_section(builder, section, context, error))
            return false;
        if (out->failed)
            return td_fail_memory(error);
        uint64_t size = out->size - start;
        memcpy(out->bytes + start - sizeof size, &size, sizeof size);
    }
    return !out->failed || td_fail_memory(error);
}

// A refusal by the restore itself faults the instance, so one that matters gets a way `back`.
static bool restore(const TdSave *save, TdGameInstance *instance, TdBuffer *back, TdError *error) {
    // Blocks that the game's instances have used before take no page faults.
    TdBlockCache *cache = td_resource_block_cache(td_instance_resource(instance));
    TdHeap *heap = td_heap_create(&(TdHeapDef){.cache = cache});
    if (!heap)
        return td_fail_memory(error);
    Builder builder = {save, instance, .world_bytes.heap = heap, .section_bytes.heap = heap,
                       .snapshot.heap = heap};
    size_t whole = 0;
    for (uint32_t i = 0; i < save->sections.count; i++)
        whole += save->sections.items[i].size;
    (void)td_buffer_reserve(&builder.snapshot, whole);
    TdError ignored;
    bool ok = build(&builder, error);
    // A game whose own state cannot be stored may still load.
    bool can_return = ok && back && td_instance_snapshot(instance, false, back, &ignored);
    instance->migrating =
        td_save_number(save, "game_version") < td_save_game_version(instance->resource);
    bool restored =
        ok && td_instance_restore(instance, builder.snapshot.bytes, builder.snapshot.size, error);
    instance->migrating = false;
    if (ok && !restored) {
        ok = td_fail_within(error, "cannot load the save");
        if (can_return)
            (void)td_instance_restore(instance, back->bytes, back->size, &ignored);
    }
    if (!ok)
        td_error_locate(error, save->file, 0);
    td_heap_destroy(heap);
    return ok;
}

bool td_save_restore(const TdSave *save, TdGameInstance *instance, TdError *error) {
    TdBuffer back = {0};
    bool ok = restore(save, instance, td_instance_fault(instance) ? NULL : &back, error);
    td_buffer_free(&back);
    return ok;
}

static bool run_loaded_hooks(const TdSave *save, TdGameInstance *instance, TdError *error) {
    TdLoaded loaded = {(uint32_t)td_save_number(save, "game_version"),
                       td_save_game_version(td_instance_resource(instance))};
    return td_instance_loaded(instance, &loaded, error);
}

bool td_save_load(const TdSave *save, TdGameInstance *instance, TdError *error) {
    return td_save_restore(save, instance, error) && run_loaded_hooks(save, instance, error);
}

TdGameInstance *td_save_open(const TdSave *save, const TdGameResource *resource,
                             const TdInstanceDef *def, TdError *error) {
    TdGameInstance *instance = td_instance_create(resource, def, error);
    if (instance && restore(save, instance, NULL, error) && run_loaded_hooks(save, instance, error))
        return instance;
    td_instance_destroy(instance);
    return NULL;
}
