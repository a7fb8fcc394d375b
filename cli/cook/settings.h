// A source's import settings, which live in a file beside it.
#ifndef BELL_CLI_COOK_SETTINGS_H
#define BELL_CLI_COOK_SETTINGS_H

#include "cook/encoding.h"

#include <bellcote/pack.h>

/// Added to a source's name.
#define SETTINGS_ENDING ".cook.json"

typedef struct import_settings {
    bool has_file;
    bool is_streamed;
    encoding encoding;
    bell_guid guid; ///< Empty if there is none yet.
} import_settings;

/// A source with no settings file is no failure.
bool settings_read(const char *source_path, import_settings *settings, bell_error *error);

/// Gives settings that have no GUID a random one. If there was no file, a long source is streamed.
bool settings_complete(const char *source_path, import_settings *settings, bell_error *error);

bool settings_write(const char *source_path, const import_settings *settings, bell_error *error);

/// What the source is to be encoded as, with nothing left unstated that it needs.
encoding settings_encoding(const import_settings *settings, const encoding_defaults *defaults);

/// "buffered" or "streamed".
const char *playback_name(const import_settings *settings);

#endif
