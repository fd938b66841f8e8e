#include "resources/export_settings.h"

static const TdField fields[] = {
    TD_FIELD(TdExportSettings, program, TD_NAME,
             .doc = "The executable's name, without \".exe\". By default it is made from the "
                    "game's name."),
    TD_FIELD(TdExportSettings, exclude, TD_ARRAY, .element = TD_NAME,
             .doc = "More files and folders to leave out, such as \"drafts\" or \"art/*.wav\"."),
    TD_FIELD(TdExportSettings, include, TD_ARRAY, .element = TD_NAME,
             .doc = "Files and folders to ship that would be left out, in the same form."),
};

const TdExtensionDecl td_export_extension = {
    .settings = TD_TYPE("export", TdExportSettings, fields),
    .doc = "What `tandem export` ships, and under which name.",
};
