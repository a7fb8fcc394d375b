// Passes PulseAudio's frames on, one at a time.
#include "relay.h"

#include "support/test.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    MAX_SOCKETS = 64,
    HEADER_BYTES = 20,
    MAX_FRAME_BYTES = 1 << 18,
    // A request starts with its kind and its tag. Each is an 'L' and four bytes.
    KIND_AT = HEADER_BYTES + 1,
    TAG_AT = HEADER_BYTES + 6,
    ERROR_TIMEOUT = 8
};

static struct sockaddr_un address_of(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strnlen(path, sizeof address.sun_path - 1));
    return address;
}

static uint32_t number_at(const uint8_t *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return ntohl(number);
}

static bool send_all(int socket, const void *bytes, size_t byte_count) {
    return send(socket, bytes, byte_count, MSG_NOSIGNAL) == (ssize_t)byte_count;
}

static bool time_out(int client, const uint8_t *request) {
    uint8_t reply[HEADER_BYTES + 15] = {0, 0, 0, 15, 255, 255, 255, 255};
    reply[KIND_AT - 1] = reply[TAG_AT - 1] = reply[TAG_AT + 4] = 'L';
    memcpy(reply + TAG_AT, request + TAG_AT, 4);
    reply[sizeof reply - 1] = ERROR_TIMEOUT;
    return send_all(client, reply, sizeof reply);
}

// Returns false when the connection has ended.
static bool pass_frame(relay *self, int from, int to, bool is_from_client) {
    static uint8_t frame[HEADER_BYTES + MAX_FRAME_BYTES];
    if (recv(from, frame, HEADER_BYTES, MSG_WAITALL) != HEADER_BYTES)
        return false;
    const uint32_t length = number_at(frame);
    if (length > MAX_FRAME_BYTES ||
        (length && recv(from, frame + HEADER_BYTES, length, MSG_WAITALL) != length))
        return false;
    if (is_from_client && number_at(frame + 4) == UINT32_MAX) {
        const int kind = (int)(number_at(frame + KIND_AT) % REQUEST_LIMIT);
        self->counts[kind]++;
        if (atomic_exchange(&self->times_out[kind], false))
            return time_out(from, frame);
        for (; kind == self->held_request; nap())
            self->is_holding = true;
    }
    return send_all(to, frame, HEADER_BYTES + length);
}

// After the listener, each client is followed by its connection to the server.
static void *serve(void *user) {
    relay *self = user;
    struct pollfd sockets[1 + MAX_SOCKETS] = {{self->listener, POLLIN, 0}};
    nfds_t count = 1;
    while (!self->must_end) {
        if (poll(sockets, count, 10) <= 0)
            continue;
        for (nfds_t i = 1; i < count; i += 2) {
            struct pollfd *pair = sockets + i;
            if ((!pair[0].revents || pass_frame(self, pair[0].fd, pair[1].fd, true)) &&
                (!pair[1].revents || pass_frame(self, pair[1].fd, pair[0].fd, false)))
                continue;
            close(pair[0].fd);
            close(pair[1].fd);
            count -= 2;
            memmove(pair, sockets + count, 2 * sizeof *pair);
        }
        if (sockets[0].revents && count < MAX_SOCKETS) {
            const struct sockaddr_un address = address_of(self->server_socket.text);
            const int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
            if (connect(server, (const struct sockaddr *)&address, sizeof address) != 0)
                abort();
            sockets[count++] = (struct pollfd){accept(self->listener, NULL, NULL), POLLIN, 0};
            sockets[count++] = (struct pollfd){server, POLLIN, 0};
        }
    }
    while (count)
        close(sockets[--count].fd);
    return NULL;
}

relay *relay_open(const sound_server *server) {
    relay *self = calloc(1, sizeof *self);
    self->server_socket = path_join(server->folder, "socket");
    self->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct sockaddr_un address = address_of(path_join(server->folder, "relay").text);
    assert_int_equal(bind(self->listener, (const struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(self->listener, 8), 0);
    sound_server_point_at(server, "relay");
    assert_int_equal(pthread_create(&self->thread, NULL, serve, self), 0);
    return self;
}

void relay_close(relay *self) {
    self->must_end = true;
    pthread_join(self->thread, NULL);
    free(self);
}
