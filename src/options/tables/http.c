// The options of loading over HTTP.
#include "options/tables.h"

#include <bellcote/http.h>

#define AT(member) OPTION_AT(bell_http_options, member)
static const option rows[] = {
    {AT(timeout_seconds), FROM(0.001, BELL_MAX_SECONDS), .initial = 10},
    {AT(certificate_file), .form = OPTION_PATH},
};

const option_table bell_http_table = {OPTION_TABLE(bell_http_options, rows)};
