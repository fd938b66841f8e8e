// Back ends that are loaded on demand, from plugins/NAME.so beside the program. A headless run
// loads none. Any thread may call these.
//
// A back end stays loaded until the program ends: drivers leave threads and exit handlers behind
// that would outlive their code.
#pragma once

#include "runtime/ports/audio.h"
#include "runtime/ports/window.h"

// A NULL name picks this system's usual one. The error says what to do if it is missing.
TD_API const TdWindowBackend *td_window_backend_load(const char *name, TdError *error);
TD_API const TdAudioBackend *td_audio_backend_load(const char *name, TdError *error);

// A NULL name picks the one in $TANDEM_RENDERER. Without that, Windows gets a table that can only
// `open`: it tries Direct3D 12, then Vulkan with a warning. So call on through TdGpu.backend.
TD_API const TdGpuBackend *td_gpu_backend_load(const char *name, TdError *error);
