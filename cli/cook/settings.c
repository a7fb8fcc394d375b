// Reads and writes a source's import settings.
#include "cook/settings.h"

#include "io/output_file.h"
#include "io/text.h"

#include <bellcote/value.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// From this length on, a source with no settings is taken for music or ambience.
#define STREAM_SECONDS 30

#define HINT_FORM                                                                                            \
    "Settings look like {\"guid\": \"...\", \"playback\": \"streamed\", \"encoding\": \"opus\", "            \
    "\"kbps_per_channel\": 48}."

static path_text settings_path(const char *source_path) {
    return path_format("%s" SETTINGS_ENDING, source_path);
}

const char *playback_name(const import_settings *settings) {
    return settings->is_streamed ? "streamed" : "buffered";
}

encoding settings_encoding(const import_settings *settings, const encoding_defaults *defaults) {
    return encoding_settle(settings->encoding,
                           settings->is_streamed ? defaults->streamed : defaults->buffered);
}

static const char *nearer(const char *word, const char *a, const char *b) {
    return bell_name_distance(word, a) <= bell_name_distance(word, b) ? a : b;
}

static bool read_encoding(const char *path, const char *name, const bell_value *value, encoding *stated,
                          bell_error *error) {
    const char *nearest = nearer(name, "guid", "playback");
    for (const char *const *field = encoding_fields; *field; field++)
        nearest = nearer(name, nearest, *field);
    if (strcmp(name, nearest) != 0)
        return fail_with(error, BELL_ERROR_FORMAT, HINT_FORM,
                         "%s: unknown field \"%s\"; did you mean \"%s\"?", path, name,
                         strcasecmp(name, "bitrate") == 0 ? "kbps_per_channel" : nearest);
    const char *text = bell_value_get_string(value);
    json_t *copy = text ? json_text(text) : json_real(bell_value_get_number(value));
    const char *wanted = encoding_set(stated, name, copy);
    json_decref(copy);
    return !wanted ||
           fail_with(error, BELL_ERROR_FORMAT, HINT_FORM, "%s: \"%s\" must be %s", path, name, wanted);
}

static bool read_field(const char *path, const char *name, const bell_value *value, import_settings *settings,
                       bell_error *error) {
    const bool is_guid = strcmp(name, "guid") == 0;
    if (!is_guid && strcmp(name, "playback") != 0)
        return read_encoding(path, name, value, &settings->encoding, error);
    const char *text = bell_value_get_string(value);
    if (!text)
        return fail_with(error, BELL_ERROR_FORMAT, HINT_FORM, "%s: \"%s\" must be a string", path, name);
    bell_error reason;
    if (is_guid)
        return bell_guid_parse(text, &settings->guid, &reason) == BELL_OK ||
               fail_with(error, BELL_ERROR_FORMAT, reason.hint, "%s: %s", path, reason.message);
    settings->is_streamed = strcasecmp(text, "streamed") == 0;
    return strcasecmp(text, playback_name(settings)) == 0 ||
           fail_with(error, BELL_ERROR_FORMAT, "\"playback\" is \"buffered\" or \"streamed\".",
                     "%s: unknown playback \"%s\"; did you mean \"%s\"?", path, text,
                     nearer(text, "buffered", "streamed"));
}

static bool read_fields(const char *path, const bell_value *root, import_settings *settings,
                        bell_error *error) {
    if (bell_value_get_type(root) != BELL_VALUE_OBJECT)
        return fail_with(error, BELL_ERROR_FORMAT, HINT_FORM, "%s: the settings must be an object", path);
    for (const char *name = NULL; (name = bell_value_next_name(root, name));)
        if (!read_field(path, name, bell_value_get_field(root, name), settings, error))
            return false;
    const char *idle = encoding_idle_field(settings->encoding);
    return !idle || fail_with(error, BELL_ERROR_FORMAT,
                              "\"kbps_per_channel\" is for Opus, and \"bits\" for FLAC and PCM.",
                              "%s: \"%s\" does nothing for this encoding", path, idle);
}

bool settings_read(const char *source_path, import_settings *settings, bell_error *error) {
    const path_text path = settings_path(source_path);
    *settings = (import_settings){0};
    bell_document *document;
    const bell_result result = bell_document_load(path.text, NULL, NULL, &document, error);
    if (result != BELL_OK)
        return result == BELL_ERROR_NOT_FOUND;
    settings->has_file = true;
    const bool is_read = read_fields(path.text, bell_document_get_root(document), settings, error);
    bell_document_close(document);
    return is_read;
}

// Version 4 of RFC 9562.
static bool make_guid(bell_guid *guid, bell_error *error) {
    uint8_t bytes[16];
    if (!os_get_random(bytes, sizeof bytes))
        return fail_on_file(error, "get random bytes", "a new GUID");
    bytes[6] = (bytes[6] & 0x0F) | 0x40;
    bytes[8] = (bytes[8] & 0x3F) | 0x80;
    char digits[2 * sizeof bytes + 1];
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(digits + 2 * i, 3, "%02x", bytes[i]);
    return bell_guid_parse(digits, guid, error) == BELL_OK;
}

bool settings_complete(const char *source_path, import_settings *settings, bell_error *error) {
    if (!settings->has_file) {
        bell_decoder *decoder;
        if (bell_decoder_open(source_path, NULL, &decoder, error) != BELL_OK)
            return false;
        bell_decoder_info info = {.size = sizeof info};
        bell_decoder_get_info(decoder, &info, NULL);
        bell_decoder_close(decoder);
        settings->is_streamed = info.frame_count >= STREAM_SECONDS * info.sample_rate;
    }
    return make_guid(&settings->guid, error);
}

static bool write_line(const char *path, const char *text, bell_error *error) {
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    if (output_write(&file, text, strlen(text), error) && output_write(&file, "\n", 1, error))
        return output_commit(&file, error);
    output_discard(&file);
    return false;
}

bool settings_write(const char *source_path, const import_settings *settings, bell_error *error) {
    json_t *root = json_pack("{ssss}", "guid", settings->guid.text, "playback", playback_name(settings));
    json_object_update_new(root, encoding_to_json(settings->encoding));
    char *text = or_exit(json_dumps(root, JSON_INDENT(2)));
    const bool is_written = write_line(settings_path(source_path).text, text, error);
    free(text);
    json_decref(root);
    return is_written;
}
