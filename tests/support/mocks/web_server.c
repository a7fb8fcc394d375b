// An HTTP server on 127.0.0.1, with a thread for each connection.
#include "support/mocks/web_server.h"

#include "host/os/thread.h"
#include "support/sockets.h"
#include "support/test.h"

#include <stdio.h>

enum {
    POLL_MILLISECONDS = 2,
    PIECE_BYTES = 16384,
    PATIENCE_POLLS = 15000,
};

typedef struct connection {
    web_server *server;
    int socket;
    web_fault fault; // As it was when the request came.
    char head[4096];
} connection;

static bool is_ready(int socket, short event) {
    return poll(&(struct pollfd){.fd = socket, .events = event}, 1, POLL_MILLISECONDS) > 0;
}

static bool is_readable(int socket) {
    return is_ready(socket, POLLIN);
}

static bool read_head(connection *self) {
    for (size_t length = 0; !self->server->is_stopping;) {
        if (!is_readable(self->socket))
            continue;
        const ssize_t count =
            recv(self->socket, self->head + length, (int)(sizeof self->head - 1 - length), 0);
        if (count <= 0)
            return false;
        self->head[length += (size_t)count] = '\0';
        if (strstr(self->head, "\r\n\r\n"))
            return true;
    }
    return false;
}

// In pieces that fit at once, since Wine can leave a send waiting after its client has gone.
static bool send_bytes(const connection *self, const void *bytes, size_t byte_count) {
    for (size_t done = 0; done < byte_count;) {
        if (self->server->is_stopping)
            return false;
        if (!is_ready(self->socket, POLLOUT))
            continue;
        const int wanted = (int)(byte_count - done < PIECE_BYTES ? byte_count - done : PIECE_BYTES);
        const ssize_t count = send(self->socket, (const char *)bytes + done, wanted, MSG_NOSIGNAL);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

BELL_PRINTF(2) static bool say(const connection *self, const char *format, ...) {
    char text[4096];
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return send_bytes(self, text, (size_t)length);
}

static bool say_status(const connection *self, int status, const char *header, const char *value) {
    return say(self, "HTTP/1.1 %d No\r\n%s: %s\r\nContent-Length: 4\r\n\r\nOops", status, header, value);
}

// Holds the request while its fault lasts. False if the client leaves first.
static bool stall(const connection *self) {
    web_server *server = self->server;
    bool has_left = false;
    server->stalled_count++;
    while (server->fault == self->fault && !has_left)
        has_left = is_readable(self->socket) || server->is_stopping;
    server->stalled_count--;
    return !has_left;
}

static void say_range_head(const connection *self, long long first, long long last, long long total) {
    const web_fault fault = self->fault;
    say(self, "HTTP/1.1 206 Partial Content\r\nETag: \"%d\"\r\n", fault == WEB_CHANGES_TAG);
    if (fault == WEB_HIDES_TOTAL)
        say(self, "Content-Range: bytes %lld-%lld/*\r\n", first, last);
    else if (fault != WEB_OMITS_RANGE)
        say(self, "content-range: bytes %lld-%lld/%lld\r\n", first + (fault == WEB_SHIFTS_RANGE), last,
            total + (fault == WEB_CHANGES_TOTAL));
    // Like a real server, it may compress unless it is told not to.
    if (fault == WEB_COMPRESSES || !strstr(self->head, "Accept-Encoding: identity\r\n"))
        say(self, "Content-Encoding: gzip\r\n");
    if (fault != WEB_SENDS_MORE && fault != WEB_SENDS_LESS)
        say(self, "Content-Length: %lld\r\n", last - first + 1 + (fault == WEB_ANNOUNCES_MORE));
    say(self, "\r\n");
}

// This and the functions that call it return whether the connection stays open.
static bool send_body(const connection *self, FILE *file, long long first, size_t byte_count) {
    const web_fault fault = self->fault;
    const size_t half = byte_count / 2;
    uint8_t *bytes = calloc(byte_count + 1, 1);
    bool is_open = fseek(file, (long)first, SEEK_SET) == 0 && fread(bytes, 1, byte_count, file) == byte_count;
    bytes[half] ^= fault == WEB_CORRUPTS;
    size_t sent = 0;
    for (size_t i = 1; fault == WEB_TRICKLES && i <= 25; sent = half * i++ / 25) {
        bell_thread_sleep(0.05);
        send_bytes(self, bytes + sent, half * i / 25 - sent);
    }
    is_open = is_open && send_bytes(self, bytes + sent, half - sent) && fault != WEB_SENDS_LESS &&
              fault != WEB_CUTS_BODY && (fault != WEB_STALLS_IN_BODY || stall(self)) &&
              send_bytes(self, bytes + half, byte_count - half + (fault == WEB_SENDS_MORE));
    free(bytes);
    return is_open && fault != WEB_SENDS_MORE && fault != WEB_HANGS_UP;
}

static bool send_file(const connection *self, FILE *file) {
    fseek(file, 0, SEEK_END);
    const long long total = ftell(file);
    char *range = strstr(self->head, "Range: bytes=");
    if (!range || self->fault == WEB_IGNORES_RANGE) {
        say(self, "HTTP/1.1 200 OK\r\nContent-Length: %lld\r\n\r\n", total);
        stall(self);
        return false;
    }
    if (self->fault == WEB_SENDS_WHOLE)
        return say(self, "HTTP/1.1 200 OK\r\nContent-Length: %lld\r\n\r\n", total) &&
               send_body(self, file, 0, (size_t)total);
    if (self->fault == WEB_SENDS_WHOLE_UNMEASURED) {
        say(self, "HTTP/1.1 200 OK\r\n\r\n");
        send_body(self, file, 0, (size_t)total);
        return false;
    }
    const long long first = strtoll(strchr(range, '=') + 1, &range, 10), asked = strtoll(range + 1, NULL, 10);
    if (first >= total) {
        char value[32];
        snprintf(value, sizeof value, "bytes */%lld", total);
        return say_status(self, 416, "Content-Range", value);
    }
    const long long last = (asked < total ? asked : total - 1) - (self->fault == WEB_NARROWS_RANGE);
    say_range_head(self, first, last, total);
    return send_body(self, file, first, (size_t)(last - first + 1));
}

static bool answer(connection *self) {
    web_server *server = self->server;
    char name[512], file_url[2048];
    const unsigned period = server->honest_period;
    self->fault = server->fault;
    const unsigned number = ++server->request_count;
    if (period && number % period == 0)
        self->fault = WEB_HONEST;
    if (server->faulty_count && --server->faulty_count == 0)
        server->fault = WEB_HONEST;
    if (self->fault == WEB_DROPS)
        return false;
    if (self->fault == WEB_LAGS)
        bell_thread_sleep(0.25);
    if (sscanf(self->head, "GET /%511[^ ?]", name) != 1 || (self->fault == WEB_STALLS && !stall(self)))
        return false;
    if (self->fault == WEB_DENIES || self->fault == WEB_FAILS)
        return say_status(self, self->fault == WEB_DENIES ? 403 : 503, "Retry-After",
                          server->retry_after ? server->retry_after : "0");
    if (strncmp(name, "30", 2) == 0 && name[2] && name[3] == '/')
        return say_status(self, 300 + name[2] - '0', "Location", name + 3);
    if (strncmp(name, "moved/", 6) == 0)
        return say_status(self, 302, "Location", name + 5);
    if (strcmp(name, "circle") == 0)
        return say_status(self, 302, "Location", "/circle");
    if (strncmp(name, "to-file/", 8) == 0) {
        snprintf(file_url, sizeof file_url, "file://%s/%s", strchr(server->folder.text, '/'), name + 8);
        return say_status(self, 302, "Location", file_url);
    }
    FILE *file = file_open(path_join(server->folder.text, name).text, "rb");
    if (!file)
        return say_status(self, 404, "Content-Type", "text/plain");
    const bool is_open = send_file(self, file);
    fclose(file);
    return is_open;
}

static void *serve(void *user) {
    connection *self = user;
    web_server *server = self->server;
    setsockopt(self->socket, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
    while (read_head(self) && answer(self)) {
    }
    socket_close(self->socket);
    free(self);
    server->open_count--;
    return NULL;
}

static void *listen_for_clients(void *user) {
    web_server *server = user;
    while (!server->is_stopping) {
        const int socket = is_readable(server->listener) ? (int)accept(server->listener, NULL, NULL) : -1;
        if (socket < 0)
            continue;
        connection *client = malloc(sizeof *client);
        *client = (connection){.server = server, .socket = socket};
        server->connection_count++;
        server->open_count++;
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, client) != 0)
            abort();
        pthread_detach(thread);
    }
    return NULL;
}

web_server *web_server_start(const char *folder) {
    setenv("no_proxy", "*", 1); // libcurl reads this spelling first.
    assert_true(sockets_start());
    web_server *server = calloc(1, sizeof *server);
    snprintf(server->folder.text, sizeof server->folder.text, "%s", folder);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    server->listener = (int)socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(server->listener, (struct sockaddr *)&address, length), 0);
    assert_int_equal(listen(server->listener, 64), 0);
    assert_int_equal(getsockname(server->listener, (struct sockaddr *)&address, &length), 0);
    server->port = ntohs(address.sin_port);
    assert_int_equal(pthread_create(&server->thread, NULL, listen_for_clients, server), 0);
    return server;
}

void web_server_stop(web_server *server) {
    server->is_stopping = true;
    pthread_join(server->thread, NULL);
    web_server_await(&server->open_count, 0);
    socket_close(server->listener);
    sockets_end();
    free(server);
}

test_path web_server_url(const web_server *server, const char *name) {
    char root[32];
    snprintf(root, sizeof root, "http://127.0.0.1:%d", server->port);
    return path_join(root, name);
}

void web_server_await(const atomic_uint *count, unsigned value) {
    for (int i = 0; i < PATIENCE_POLLS && *count != value; i++)
        bell_thread_sleep(POLL_MILLISECONDS / 1000.0);
    assert_int_equal(*count, value);
}
