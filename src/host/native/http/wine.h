// Wine's Schannel believes any server, where Windows' checks its certificate. Players on Linux run Windows
// games under Wine, so there the engine has the system check it.
#ifndef BELL_HOST_NATIVE_HTTP_WINE_H
#define BELL_HOST_NATIVE_HTTP_WINE_H

#include <curl/curl.h>
#include <stdbool.h>

/// Call it once a handle has its connection, and before the request is sent. Returns true if this is Wine's
/// Schannel, and the system's authorities do not vouch for the server's name.
#ifdef _WIN32
bool bell_wine_has_let_impostor_in(CURL *handle);
#else
static inline bool bell_wine_has_let_impostor_in(CURL *handle) {
    (void)handle;
    return false;
}
#endif

#endif
