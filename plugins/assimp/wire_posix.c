#define _GNU_SOURCE
#include "plugins/assimp/wire.h"

#include "resources/assets.h"

#include <errno.h>
#include <sys/socket.h>

static bool send_all(int socket, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, (char *)bytes + done, size - done, 0);
        if (!got || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool wire_send(int socket, WireKind kind, const void *bytes, size_t size) {
    uint64_t head[] = {kind, size};
    return send_all(socket, head, sizeof head) && send_all(socket, bytes, size);
}

WireKind wire_receive(int socket, TdBuffer *message) {
    uint64_t head[2];
    message->size = 0;
    if (!receive_all(socket, head, sizeof head) || head[0] > WIRE_FAILURE ||
        head[1] > TD_ASSET_MOST_BYTES)
        return WIRE_CLOSED;
    uint8_t *room = td_buffer_extend(message, head[1]);
    return room && receive_all(socket, room, head[1]) ? (WireKind)head[0] : WIRE_CLOSED;
}
