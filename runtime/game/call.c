#include "runtime/game/call.h"

#include "runtime/game/instance.h"

static bool is_named(const TdSignature *signature, const char *name) {
    size_t length = strlen(signature->table);
    return !strncmp(name, signature->table, length) &&
           name[length] == (signature->is_method ? ':' : '.') &&
           !strcmp(name + length + 1, signature->name);
}

static const TdSignature *find(const TdGameContext *from, const char *name, TdGameContext **owner) {
    const TdRegistry *registry = td_resource_registry(from->resource);
    for (size_t i = 0; (*owner = td_instance_context_at(from->instance, i)); i++) {
        const TdGameSystemDecl *system = (*owner)->decl;
        const TdSignature *signatures = td_registry_signatures(registry, system);
        for (size_t k = 0; k < system->functions.count; k++)
            if (is_named(&signatures[k], name))
                return &signatures[k];
    }
    return NULL;
}

static bool needs_a_script(const TdSignature *signature) {
    bool needs = !signature->function->call ||
                 (signature->is_method && signature->parameters[0].type != TD_PARAMETER_ENTITY);
    for (int i = 0; i < signature->result_count; i++)
        needs |= signature->results[i].type == TD_PARAMETER_HANDLE;
    return needs;
}

static bool check_arguments(const TdSignature *signature, const TdWorld *world, TdValue *arguments,
                            TdError *error) {
    for (int i = 0; i < signature->parameter_count; i++) {
        const TdParameter *parameter = &signature->parameters[i];
        if (!td_signature_check_argument(signature, i, &arguments[i], error))
            return false;
        if (parameter->type == TD_PARAMETER_ENTITY && arguments[i].kind == TD_VALUE_ENTITY &&
            !signature->function->takes_dead_entities &&
            !td_entity_alive(world, arguments[i].entity))
            return td_fail(error, "argument \"%s\": the entity has been destroyed",
                           parameter->name);
    }
    return true;
}

static bool call_found(const TdSignature *signature, TdCall *call, const TdValue *arguments,
                       size_t count) {
    size_t declared = (size_t)signature->parameter_count;
    size_t most = signature->variadic ? TD_MOST_ARGUMENTS : declared;
    if (needs_a_script(signature))
        return td_fail(call->error, "only a script can call this");
    if (count > most)
        return td_fail(call->error, "takes up to %zu arguments, not %zu", most, count);
    TdValue checked[TD_MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < count; i++)
        checked[i] = arguments[i];
    TdCall whole = *call;
    whole.arguments = checked;
    whole.argument_count = (int)(count > declared ? count : declared);
    bool ok = check_arguments(signature, call->context->world, checked, call->error) &&
              signature->function->call(&whole);
    call->result_count = whole.result_count;
    return ok;
}

bool td_call(const TdGameContext *context, const char *name, const TdValue *arguments, size_t count,
             TdArena *arena, TdValue *results, TdError *error) {
    TdValue room[TD_MOST_RESULTS];
    TdCall call = {.results = room, .arena = arena, .error = error};
    const TdSignature *signature = find(context, name, &call.context);
    if (!signature)
        return td_fail(error, "no system of this game has a function \"%s\"", name);
    if (!call_found(signature, &call, arguments, count))
        return td_fail_within(error, "%s", name);
    if (results)
        *results = td_list();
    for (int i = 0; results && i < call.result_count; i++)
        td_value_add(arena, results, NULL, room[i]);
    return !arena->failed || td_fail_memory(error);
}
