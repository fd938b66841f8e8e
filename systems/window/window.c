// The window system: how a game talks to whoever shows it.
#include "runtime/app/window_requests.h"
#include "runtime/app/window_settings.h"
#include "runtime/game/context.h"

static bool call_quit(TdCall *call) {
    ((TdWindowRequests *)call->context->system)->quit = true;
    return true;
}

static bool begin_tick(TdGameContext *context, TdError *error) {
    (void)error;
    *(TdWindowRequests *)context->system = (TdWindowRequests){0};
    return true;
}

static const TdFunction functions[] = {
    {"game.quit()", call_quit, .doc = "Ends this instance's run when the tick is over."},
};

static const TdGameSystemDecl window_system = {
    .name = "window",
    .doc = "Requests to the program that runs the game.",
    .version = 1,
    .size = sizeof(TdWindowRequests),
    .functions = TD_LIST(functions),
    .begin_tick = begin_tick,
};

bool td_window_register(TdRegistry *registry, TdError *error);
bool td_window_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_extension(registry, &td_window_extension, error) &&
           td_registry_add_system(registry, &window_system, error);
}
