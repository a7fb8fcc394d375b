// Reads what an earlier cook left, and compares receipts.
#include "cook/record.h"

#include "cook/artifact.h"

#include <bellcote/engine.h>
#include <bellcote/http.h>

#include <string.h>

static void list_assets(cook_record *record) {
    bell_pack_info info = {.size = sizeof info};
    bell_pack_get_info(record->engine, record->pack, &info);
    for (uint32_t i = 0; i < info.asset_count; i++) {
        bell_asset_info asset = {.size = sizeof asset};
        bell_pack_get_asset(record->engine, record->pack, i, &asset);
        json_object_set_new(record->names, asset.guid.text, json_text(asset.name));
    }
}

static void read_receipts(cook_record *record, const char *folder) {
    record->index = json_read_file(path_within(folder, BELL_PACK_INDEX).text, NULL);
    const char *hash = json_field(record->index, "receipts");
    if (is_hash_with(hash, ""))
        record->receipts = json_read_file(hashed_file_path(folder, &receipts_subfolder, hash).text, NULL);
}

bool record_open(cook_record *record, const char *location, bell_error *error) {
    *record = (cook_record){0};
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    if (bell_open(&options, &record->engine, error) != BELL_OK)
        return false;
    record->names = json_object();
    if ((strstr(location, "://") && bell_enable_http(record->engine, NULL) != BELL_OK) ||
        bell_pack_open(record->engine, location, &record->pack) != BELL_OK) {
        record->problem = *bell_last_error(record->engine);
        return true;
    }
    list_assets(record);
    read_receipts(record, location);
    return true;
}

void record_close(cook_record *record) {
    bell_close(record->engine);
    json_decref(record->names);
    json_decref(record->index);
    json_decref(record->receipts);
}

json_t *record_entries(const cook_record *record) {
    json_t *entries = json_object();
    const json_t *assets = json_object_get(record->index, "assets");
    for (size_t i = 0; i < json_array_size(assets); i++)
        json_object_set(entries, json_field(json_array_get(assets, i), "guid"), json_array_get(assets, i));
    return entries;
}

json_t *record_receipt(const cook_record *record, const char *guid) {
    return json_object_get(json_object_get(record->receipts, "assets"), guid);
}

json_t *defaults_to_json(const encoding_defaults *defaults) {
    return json_pack("{soso}", "buffered", encoding_to_json(defaults->buffered), "streamed",
                     encoding_to_json(defaults->streamed));
}

encoding_defaults record_defaults(const cook_record *record) {
    // That version made every stream so.
    if (json_integer_value(json_object_get(record->index, "version")) == 1)
        return (encoding_defaults){.streamed = {.kind = ENCODING_PCM, .bits = 16}};
    const json_t *defaults = json_object_get(record->receipts, "defaults");
    return (encoding_defaults){encoding_from_json(json_object_get(defaults, "buffered")),
                               encoding_from_json(json_object_get(defaults, "streamed"))};
}

// An encoding that is only a default may be passed over, so it is not the same as one that the settings
// state.
static json_t *encoding_receipt(const import_settings *settings, const encoding_defaults *defaults) {
    const encoding settled = settings_encoding(settings, defaults);
    if (settled.kind == ENCODING_SOURCE)
        return NULL;
    json_t *fields = encoding_to_json(settled);
    json_object_set_new(fields, "by_default", json_boolean(!settings->encoding.kind));
    return fields;
}

json_t *receipt_for(const source_file *source, const encoding_defaults *defaults, bell_error *error) {
    hash_text hash;
    if (!hash_file(source->path, &hash, error))
        return NULL;
    return json_pack("{ssssso*si}", "source_sha256", hash.text, "playback", playback_name(&source->settings),
                     "encoded", encoding_receipt(&source->settings, defaults), "cooker", COOKER_REVISION);
}

static bool is_same_field(const json_t *a, const json_t *b, const char *field) {
    const json_t *first = json_object_get(a, field), *second = json_object_get(b, field);
    return first == second || json_equal(first, second);
}

const char *receipt_change(const json_t *then, const json_t *now) {
    static const struct {
        const char *field, *change;
    } inputs[] = {
        {"source_sha256", "the source has changed since it was cooked"},
        {"playback", "its settings have changed since it was cooked"},
        {"cooker", "it was cooked by another revision of the cooker"},
        {"encoded", "its encoding has changed since it was cooked"},
    };
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (!is_same_field(then, now, inputs[i].field))
            return inputs[i].change;
    return NULL;
}
