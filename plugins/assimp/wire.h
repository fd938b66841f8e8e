// How the importer talks to tandem-assimp, the reader's process, over one socket. A message is a
// kind, a size and that many bytes. The importer begins by sending the model's name and its bytes.
#pragma once

#include "runtime/base/buffer.h"

#define READER_PROGRAM "tandem-assimp"

typedef enum WireKind {
    WIRE_CLOSED,
    WIRE_READ_FILE,  // from the reader: a path as the model gives it; the answer is the bytes
    WIRE_FIND_IMAGE, // the same; the answer is a path within the project
    WIRE_BYTES,      // an answer; from the reader, the cooked model
    WIRE_FAILURE,    // the same, as a message
} WireKind;

bool wire_send(int socket, WireKind kind, const void *bytes, size_t size);

// Replaces what `message` held. WIRE_CLOSED on any trouble.
WireKind wire_receive(int socket, TdBuffer *message);
