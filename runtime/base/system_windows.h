// What the Windows files of this folder share: UTF-16 text and error codes.
#pragma once

#include "runtime/base/file.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Room for any path of the engine's with the working folder and a prefix before it.
typedef struct TdWidePath {
    wchar_t text[TD_PATH_SIZE * 2];
} TdWidePath;

// These fail as the system's functions do, with a cause for GetLastError. Sizes count characters.
bool td_text_to_wide(const char *text, wchar_t *wide, size_t size);
bool td_text_from_wide(const wchar_t *wide, char *text, size_t size);

// The absolute path, in the form that may exceed 260 characters if it needs to.
bool td_path_to_wide(const char *path, TdWidePath *wide);

// The engine's spelling of a path from the system: UTF-8, with "/" and no prefix.
bool td_path_from_wide(const wchar_t *wide, char path[TD_PATH_SIZE]);

// The errno value nearest to GetLastError, so that messages read alike on every system.
int td_last_errno(void);
