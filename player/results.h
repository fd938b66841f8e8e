// What the player prints about each instance when a run is over: one line of JSON apiece, in order.
#pragma once

#include "runtime/app/app.h"

// Each logs its own errors, and returns false if there were any.
bool player_print_eval(TdApp *app, const char *source);
bool player_print_report(TdApp *app);

// Instance i past the first goes to PATH.i. One that has stopped is not saved.
bool player_write_saves(TdApp *app, const char *path);

// For a run that had to end, as when the graphics device is lost: saves it below the save folder,
// which is NULL for the user's, and says how to go on.
void player_write_recovery(TdApp *app, const char *save_folder);
