// Gets a range of a URL with as many requests as it takes. It backs off after a failure that may pass, goes
// on from where a reply was cut, honours Retry-After and remembers permanent redirects.
#ifndef BELL_HOST_NATIVE_HTTP_FETCH_H
#define BELL_HOST_NATIVE_HTTP_FETCH_H

#include "host/native/http/client.h"
#include "host/native/http/notes.h"

/// Any thread may call it.
bell_result bell_http_fetch(http_client *client, url_notes *notes, http_request request, bell_error *error);

#endif
