// The model importer, which the engine loads by itself when a model has to be cooked.
#include "plugins/assimp/import.h"

#include "resources/plugin.h"
#include "runtime/base/text.h"

TD_PLUGIN_EXPORT TdModelImport td_model_import_1;

bool td_model_import_1(TdAssetLoad *load, const char *plugin_folder, TdBuffer *out,
                       TdError *error) {
    if (!load->size)
        return td_fail(error, "the file is empty");
    if (!td_text_ends_with(load->path, ".gltf") && !td_text_ends_with(load->path, ".glb"))
        return import_remotely(load, plugin_folder, out, error);
    Import import = {.load = load, .error = error};
    import_gltf(&import);
    return import_finish(&import, out);
}
