// What the back end needs of Windows besides Direct3D itself.
#pragma once

#include "plugins/d3d12/device.h"

typedef struct System {
    IDXGIFactory4 *factory;
    HANDLE event;
    ID3D12InfoQueue *messages; // of the debug layer, if that is on
} System;
