// An HTTP server on 127.0.0.1, inside the test's process, that serves a folder and misbehaves on request.
#ifndef BELL_TESTS_SUPPORT_MOCKS_WEB_SERVER_H
#define BELL_TESTS_SUPPORT_MOCKS_WEB_SERVER_H

#include "support/temp_folder.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum web_fault {
    WEB_HONEST,
    WEB_IGNORES_RANGE,          ///< Sends the head of a 200, and never its body.
    WEB_SHIFTS_RANGE,           ///< Its Content-Range starts a byte late.
    WEB_NARROWS_RANGE,          ///< It leaves out the last byte, and says so.
    WEB_OMITS_RANGE,            ///< No Content-Range.
    WEB_HIDES_TOTAL,            ///< The total is "*".
    WEB_CHANGES_TOTAL,          ///< The total is one more.
    WEB_CHANGES_TAG,            ///< Another ETag.
    WEB_COMPRESSES,             ///< Claims gzip.
    WEB_ANNOUNCES_MORE,         ///< Content-Length is one more than the range.
    WEB_SENDS_MORE,             ///< No Content-Length, and a byte too many.
    WEB_SENDS_LESS,             ///< No Content-Length, and half the body.
    WEB_CUTS_BODY,              ///< Hangs up after half the body.
    WEB_CORRUPTS,               ///< Flips a bit of the body.
    WEB_HANGS_UP,               ///< Closes each connection after a good reply, without notice.
    WEB_DENIES,                 ///< 403.
    WEB_FAILS,                  ///< 503.
    WEB_STALLS,                 ///< Says nothing until the fault is changed.
    WEB_STALLS_IN_BODY,         ///< Stops after half the body until the fault is changed.
    WEB_DROPS,                  ///< Hangs up with no reply.
    WEB_LAGS,                   ///< Waits 250 ms before each reply.
    WEB_TRICKLES,               ///< Sends half the body in 25 pieces, 50 ms apart.
    WEB_SENDS_WHOLE,            ///< A 200 with the file.
    WEB_SENDS_WHOLE_UNMEASURED, ///< The same, with no Content-Length.
} web_fault;

/// "/moved/X" redirects to "/X", "/to-file/X" to X's "file:" URL, and "/circle" to itself. "/301/X"
/// redirects with that status, and likewise 307 and 308.
typedef struct web_server {
    _Atomic web_fault fault;
    atomic_uint faulty_count;        ///< Unless 0, it turns honest after so many requests.
    atomic_uint honest_period;       ///< Unless 0, one request in so many is answered honestly.
    const char *_Atomic retry_after; ///< Of a 503. NULL for "0".
    atomic_uint connection_count, request_count;
    atomic_uint stalled_count; ///< Requests that are held now, and whose client is still there.
    atomic_uint open_count;    ///< Connections that are open now.
    atomic_bool is_stopping;
    test_path folder;
    int listener, port;
    pthread_t thread;
} web_server;

/// Listens on a free port. It also tells this process and its children to use no proxy.
web_server *web_server_start(const char *folder);

void web_server_stop(web_server *server);

/// The URL of a file in the folder.
test_path web_server_url(const web_server *server, const char *name);

/// Waits until one of the server's counts is `value`, and fails the test if it never is.
void web_server_await(const atomic_uint *count, unsigned value);

#endif
