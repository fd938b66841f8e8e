// The process that runs assimp is not built for Windows.
#include "plugins/assimp/import.h"

bool import_remotely(TdAssetLoad *load, const char *folder, TdBuffer *out, TdError *error) {
    (void)load;
    (void)folder;
    (void)out;
    return td_fail(error, "FBX and OBJ files are imported only on Linux; save this one as glTF");
}
