#include "runtime/game/registry.h"

#include "runtime/game/journal.h"
#include "runtime/game/save_section.h"

#include <stdatomic.h>

typedef struct Entry {
    const char *kind, *name;
    const void *decl;
    const TdSignature *signatures; // of a system, as is this
    TdReader schema;
} Entry;

typedef struct Cleanup {
    void (*run)(void *user);
    void *user;
} Cleanup;

struct TdRegistry {
    atomic_int holders;
    TD_ARRAY_OF(Entry) entries; // by kind, then name
    TD_ARRAY_OF(Cleanup) cleanups;
    TdArena arena;
};

TdRegistry *td_registry_create(void) {
    TdRegistry *registry = TD_NEW(NULL, TdRegistry);
    return registry ? td_registry_retain(registry) : NULL;
}

TdRegistry *td_registry_retain(const TdRegistry *registry) {
    TdRegistry *held = (TdRegistry *)registry;
    held->holders++;
    return held;
}

void td_registry_release(TdRegistry *registry) {
    if (!registry || --registry->holders)
        return;
    for (uint32_t i = registry->cleanups.count; i--;)
        registry->cleanups.items[i].run(registry->cleanups.items[i].user);
    TD_FREE_ARRAY(&registry->cleanups, NULL);
    TD_FREE_ARRAY(&registry->entries, NULL);
    td_arena_free(&registry->arena);
    TD_DELETE(NULL, registry);
}

bool td_registry_on_destroy(TdRegistry *registry, void (*cleanup)(void *user), void *user) {
    return TD_APPEND(&registry->cleanups, NULL, (Cleanup){cleanup, user});
}

// The place of the first entry that does not sort before this one.
static size_t place_of(const TdRegistry *registry, const char *kind, const char *name) {
    size_t low = 0, high = registry->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const Entry *entry = &registry->entries.items[middle];
        int order = strcmp(entry->kind, kind);
        if ((order ? order : strcmp(entry->name, name)) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const Entry *entry_at(const TdRegistry *registry, const char *kind, size_t place) {
    const Entry *entry = place < registry->entries.count ? &registry->entries.items[place] : NULL;
    return entry && !strcmp(entry->kind, kind) ? entry : NULL;
}

static const Entry *find_entry(const TdRegistry *registry, const char *kind, const char *name) {
    const Entry *entry = entry_at(registry, kind, place_of(registry, kind, name));
    return entry && !strcmp(entry->name, name) ? entry : NULL;
}

const void *td_registry_at(const TdRegistry *registry, const char *kind, size_t index) {
    const Entry *entry = entry_at(registry, kind, place_of(registry, kind, "") + index);
    return entry ? entry->decl : NULL;
}

const void *td_registry_find(const TdRegistry *registry, const char *kind, const char *name,
                             TdError *error) {
    const Entry *entry = find_entry(registry, kind, name);
    if (entry || !error)
        return entry ? entry->decl : NULL;
    TdSuggestion suggestion = {.wanted = name};
    for (size_t at = place_of(registry, kind, ""); (entry = entry_at(registry, kind, at)); at++)
        td_suggestion_offer(&suggestion, entry->name);
    td_fail(error, "there is no %s \"%s\"", kind, name);
    td_error_suggest(error, &suggestion);
    return NULL;
}

const TdSignature *td_registry_signatures(const TdRegistry *registry,
                                          const TdGameSystemDecl *system) {
    const Entry *entry = find_entry(registry, TD_KIND_SYSTEM, system->name);
    return entry ? entry->signatures : NULL;
}

TdReader td_registry_schema(const TdRegistry *registry, const TdGameSystemDecl *system) {
    return find_entry(registry, TD_KIND_SYSTEM, system->name)->schema;
}

static bool check_name_is_free(const TdRegistry *registry, const char *kind, const char *name,
                               TdError *error) {
    if (!name || !name[0])
        return td_fail(error, "every %s needs a name", kind);
    return !find_entry(registry, kind, name) ||
           td_fail(error, "the %s name \"%s\" is taken", kind, name);
}

// The room has been reserved.
static void insert(TdRegistry *registry, Entry entry) {
    size_t place = place_of(registry, entry.kind, entry.name);
    Entry *at = &registry->entries.items[place];
    memmove(at + 1, at, (registry->entries.count++ - place) * sizeof *at);
    *at = entry;
}

static bool reserve(TdRegistry *registry, size_t more, TdError *error) {
    return TD_RESERVE(&registry->entries, NULL, registry->entries.count + more) ||
           td_fail_memory(error);
}

bool td_registry_add(TdRegistry *registry, const char *kind, const char *name, const void *decl,
                     TdError *error) {
    if (!check_name_is_free(registry, kind, name, error) || !reserve(registry, 1, error))
        return false;
    insert(registry, (Entry){kind, name, decl});
    return true;
}

static bool check_named_type(const char *what, const TdType *type, TdError *error) {
    if (!type->name)
        return td_fail(error, "every %s needs a name", what);
    return td_type_check(type, error) || td_fail_within(error, "%s \"%s\"", what, type->name);
}

bool td_registry_add_extension(TdRegistry *registry, const TdExtensionDecl *extension,
                               TdError *error) {
    if (!check_named_type(TD_KIND_EXTENSION, &extension->settings, error))
        return false;
    if (extension->size && extension->size < extension->settings.size)
        return td_fail(error, "extension \"%s\" is smaller than its settings",
                       extension->settings.name);
    return td_registry_add(registry, TD_KIND_EXTENSION, extension->settings.name, extension, error);
}

static bool check_components(const TdRegistry *registry, const TdGameSystemDecl *system,
                             TdError *error) {
    for (size_t i = 0; i < system->components.count; i++) {
        const TdComponentDecl *component = &system->components.items[i];
        const char *name = component->type.name;
        if (!check_named_type(TD_KIND_COMPONENT, &component->type, error) ||
            !check_name_is_free(registry, TD_KIND_COMPONENT, name, error))
            return false;
        if (!component->type.size || (component->on_every_entity && component->repeatable))
            return td_fail(error,
                           "component \"%s\" needs a size, and cannot both repeat and be on "
                           "every entity",
                           name);
        for (size_t j = 0; j < i; j++)
            if (!strcmp(system->components.items[j].type.name, name))
                return td_fail(error, "component \"%s\" is declared twice", name);
    }
    return true;
}

static bool has_function(const TdSignature *signatures, size_t count, const TdSignature *wanted) {
    for (size_t i = 0; i < count; i++)
        if (signatures[i].is_method == wanted->is_method &&
            !strcmp(signatures[i].name, wanted->name) &&
            !strcmp(signatures[i].table, wanted->table))
            return true;
    return false;
}

static bool parse_functions(TdRegistry *registry, const TdGameSystemDecl *system,
                            TdSignature *signatures, TdError *error) {
    for (size_t i = 0; i < system->functions.count; i++) {
        TdSignature *signature = &signatures[i];
        if (!td_signature_parse(&system->functions.items[i], system->name, &registry->arena,
                                signature, error))
            return false;
        bool taken = has_function(signatures, i, signature);
        for (uint32_t j = 0; j < registry->entries.count && !taken; j++) {
            const Entry *other = &registry->entries.items[j];
            taken =
                other->signatures &&
                has_function(other->signatures,
                             ((const TdGameSystemDecl *)other->decl)->functions.count, signature);
        }
        if (taken)
            return td_fail(error, "the function name \"%s%c%s\" is taken", signature->table,
                           signature->is_method ? ':' : '.', signature->name);
    }
    return true;
}

static bool has_key(const TdInputDecl *input, const char *key) {
    return td_type_find(&input->type, key, &(TdError){0}) != NULL;
}

// A line is taken for the first input whose name is among its keys.
static bool check_no_rival(const TdInputDecl *input, const TdInputDecl *others, size_t count,
                           TdError *error) {
    for (size_t i = 0; i < count; i++)
        if (has_key(input, others[i].type.name) || has_key(&others[i], input->type.name))
            return td_fail(error, "its lines could be taken for those of the input \"%s\"",
                           others[i].type.name);
    return true;
}

static bool check_input(const TdRegistry *registry, const TdGameSystemDecl *system, size_t index,
                        TdError *error) {
    const TdInputDecl *input = &system->inputs.items[index];
    if (!input->apply || !has_key(input, input->type.name))
        return td_fail(error, "it needs `apply`, and a field of its own name");
    for (const char *const *key = TD_NAMES("tick", TD_RECORDING_KEYS); *key; key++)
        if (has_key(input, *key))
            return td_fail(error, "recordings keep the key \"%s\" for themselves", *key);
    const TdGameSystemDecl *other;
    for (size_t i = 0; (other = td_registry_at(registry, TD_KIND_SYSTEM, i)); i++)
        if (!check_no_rival(input, other->inputs.items, other->inputs.count, error))
            return false;
    return check_no_rival(input, system->inputs.items, index, error);
}

static bool check_system(const TdRegistry *registry, const TdGameSystemDecl *system,
                         TdError *error) {
    if (system->size && system->size < system->state.size)
        return td_fail(error, "it is smaller than its state");
    if (system->phase < TD_PHASE_INPUT || system->phase > TD_PHASE_END)
        return td_fail(error, "its phase is none of TdPhase");
    if (system->snapshot && !system->restore)
        return td_fail(error, "it has `snapshot` but no `restore`");
    if (!td_type_check(&system->state, error))
        return td_fail_within(error, "state");
    for (size_t i = 0; i < system->events.count; i++)
        if (!check_named_type("event", &system->events.items[i].type, error))
            return false;
    for (size_t i = 0; i < system->inputs.count; i++) {
        const TdType *type = &system->inputs.items[i].type;
        if (!check_named_type("input", type, error))
            return false;
        if (!check_input(registry, system, i, error))
            return td_fail_within(error, "input \"%s\"", type->name);
    }
    return check_components(registry, system, error);
}

static bool keep_schema(TdRegistry *registry, const TdGameSystemDecl *system, TdReader *schema,
                        TdError *error) {
    TdBuffer made = {0};
    bool ok = td_schema_write(system, &made, error);
    uint8_t *kept = ok ? td_arena_alloc(&registry->arena, made.size) : NULL;
    if (kept)
        *schema = (TdReader){memcpy(kept, made.bytes, made.size), made.size};
    td_buffer_free(&made);
    return ok && (kept || td_fail_memory(error));
}

bool td_registry_add_system(TdRegistry *registry, const TdGameSystemDecl *system, TdError *error) {
    if (!check_name_is_free(registry, TD_KIND_SYSTEM, system->name, error) ||
        !reserve(registry, 1 + system->components.count, error))
        return false;
    TdSignature *signatures =
        td_arena_alloc(&registry->arena, system->functions.count * sizeof *signatures);
    if (!signatures)
        return td_fail_memory(error);
    TdReader schema;
    if (!check_system(registry, system, error) || !keep_schema(registry, system, &schema, error) ||
        !parse_functions(registry, system, signatures, error))
        return td_fail_within(error, "system \"%s\"", system->name);
    insert(registry, (Entry){TD_KIND_SYSTEM, system->name, system, signatures, schema});
    for (size_t i = 0; i < system->components.count; i++) {
        const TdComponentDecl *component = &system->components.items[i];
        insert(registry, (Entry){TD_KIND_COMPONENT, component->type.name, component});
    }
    return true;
}
