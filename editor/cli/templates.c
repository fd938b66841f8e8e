#include "editor/cli/templates.h"

#include <string.h>

static const TdTemplate templates[] = {
#include "template_rows.h"
};

const TdTemplate *td_template_at(size_t index) {
    return index < TD_COUNT(templates) ? &templates[index] : NULL;
}

const char *td_test_runner_source(void) {
    for (size_t i = 0; i < TD_COUNT(templates); i++)
        if (!strcmp(templates[i].path, "runner/" TD_TEST_RUNNER ".lua"))
            return templates[i].text;
    return "";
}
