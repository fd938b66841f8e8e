// The widgets behind what systems declare in systems/scene/tools.h. For the main thread.
#pragma once

#include "editor/widgets/fields.h"
#include "systems/scene/tools.h"

// Rows of a form, for this turn of the loop.
TdKnobs td_knobs(TdEditor *editor);

// The names that the field can take on the context's entity; an empty list if none are declared.
TdValue td_field_names(const TdFieldContext *context, const TdField *field);

// Chooses one of a list of names, or none. True when it has replaced the value.
bool td_name_chooser(TdEditor *editor, const TdValue *names, TdValue *value);
