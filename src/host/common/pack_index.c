// Reads a pack's index, and checks it against the format.
#include "host/common/pack_index.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>

#define HINT_RESTORE "Cook the pack again, or restore its index."
#define FAIL_DAMAGED(error, ...) BELL_FAIL(error, BELL_ERROR_FORMAT, HINT_RESTORE, __VA_ARGS__)

enum {
    MAX_WINDOW_BYTES = sizeof(float) * BELL_MAX_CLIP_RATE * BELL_MAX_CHANNELS,
    MAX_HEADER_BYTES = 16 << 20,
};

static bell_result read_count(const bell_value *object, const char *field, uint32_t most, uint32_t *count,
                              bell_error *error) {
    const double number = bell_value_get_number(bell_value_get_field(object, field));
    if (number < 1 || number > most || number != floor(number))
        return FAIL_DAMAGED(error, "\"%s\" must be a whole number from 1 to %u", field, most);
    *count = (uint32_t)number;
    return BELL_OK;
}

static bell_result read_text(const bell_value *object, const char *field, const char **text,
                             bell_error *error) {
    *text = bell_value_get_string(bell_value_get_field(object, field));
    return *text ? BELL_OK : FAIL_DAMAGED(error, "\"%s\" must be a string", field);
}

static int digit_value(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static bell_result read_digest(const char *text, const char *field, sha256_digest *digest,
                               bell_error *error) {
    if (!text || strspn(text, "0123456789abcdef") != 2 * sizeof *digest || text[2 * sizeof *digest])
        return FAIL_DAMAGED(error, "a hash in \"%s\" must be 64 hexadecimal digits in lower case", field);
    for (size_t i = 0; i < sizeof *digest; i++)
        digest->bytes[i] = (uint8_t)(digit_value(text[2 * i]) << 4 | digit_value(text[2 * i + 1]));
    return BELL_OK;
}

// Version 1 hashed a header by itself, ahead of the windows. Since then the first part is a window too.
static bell_result read_windows(const bell_value *entry, uint32_t version, const bell_allocator *allocator,
                                artifact_layout *layout, bell_error *error) {
    const uint32_t header_count = version == 1;
    BELL_TRY(read_count(entry, "window_bytes", MAX_WINDOW_BYTES, &layout->window_bytes, error));
    layout->first_bytes = bell_min32(layout->window_bytes, layout->byte_count);
    if (header_count) {
        BELL_TRY(read_count(entry, "header_bytes", MAX_HEADER_BYTES, &layout->first_bytes, error));
        if (layout->first_bytes >= layout->byte_count)
            return FAIL_DAMAGED(error, "\"header_bytes\" must be less than \"bytes\"");
    }
    const bell_value *windows = bell_value_get_field(entry, "windows");
    const uint32_t count = bell_artifact_part_count(layout) - header_count;
    if (bell_value_get_count(windows) != count)
        return FAIL_DAMAGED(error, "\"windows\" has %u hashes for %u windows", bell_value_get_count(windows),
                            count);
    layout->digests = bell_allocate_zeroed(allocator, (size_t)header_count + count, sizeof *layout->digests);
    if (!layout->digests)
        return BELL_FAIL_MEMORY(error, "a pack's index");
    for (uint32_t i = 0; i < count; i++)
        BELL_TRY(read_digest(bell_value_get_string(bell_value_get_item(windows, i)), "windows",
                             &layout->digests[header_count + i], error));
    return header_count ? read_digest(bell_value_get_string(bell_value_get_field(entry, "header_sha256")),
                                      "header_sha256", layout->digests, error)
                        : BELL_OK;
}

static bell_result read_artifact(const bell_value *entry, uint32_t version, const bell_allocator *allocator,
                                 pack_asset *asset, bell_error *error) {
    artifact_layout *layout = &asset->layout;
    const char *playback, *hash;
    sha256_digest whole;
    BELL_TRY(read_text(entry, "playback", &playback, error));
    BELL_TRY(read_text(entry, "sha256", &hash, error));
    BELL_TRY(read_digest(hash, "sha256", &whole, error));
    BELL_TRY(read_count(entry, "bytes", UINT32_MAX, &layout->byte_count, error));
    snprintf(asset->path, sizeof asset->path, "artifacts/%s.audio", hash);
    if (strcmp(playback, "streamed") == 0)
        return read_windows(entry, version, allocator, layout, error);
    if (strcmp(playback, "buffered") != 0)
        return FAIL_DAMAGED(error, "\"playback\" must be \"buffered\" or \"streamed\"");
    layout->first_bytes = layout->byte_count;
    layout->digests = bell_allocate(allocator, sizeof whole);
    if (!layout->digests)
        return BELL_FAIL_MEMORY(error, "a pack's index");
    *layout->digests = whole;
    return BELL_OK;
}

static bell_result add_asset(pack_index *index, const bell_value *entry, const bell_allocator *allocator,
                             bell_error *error) {
    pack_asset *asset = &index->assets[index->asset_count++];
    const char *guid, *name;
    BELL_TRY(read_text(entry, "guid", &guid, error));
    BELL_TRY(read_text(entry, "name", &name, error));
    if (bell_guid_parse(guid, &asset->guid, NULL) != BELL_OK)
        return FAIL_DAMAGED(error, "\"%s\" is not a GUID", guid);
    if (bell_table_get(&index->numbers, BELL_NAME_KEY(asset->guid.text)))
        return FAIL_DAMAGED(error, "an earlier asset has the GUID %s too", asset->guid.text);
    bell_table_put(&index->numbers, BELL_NAME_KEY(asset->guid.text), index->asset_count);
    asset->name = bell_copy_string(allocator, name);
    if (!asset->name)
        return BELL_FAIL_MEMORY(error, "a pack's index");
    return read_artifact(entry, index->version, allocator, asset, error);
}

static bell_result read_assets(pack_index *index, const bell_value *list, const bell_allocator *allocator,
                               bell_error *error) {
    if (bell_value_get_type(list) != BELL_VALUE_ARRAY)
        return FAIL_DAMAGED(error, "\"assets\" must be an array");
    const uint32_t count = bell_value_get_count(list);
    if (count == 0)
        return BELL_OK;
    index->assets = bell_allocate_zeroed(allocator, count, sizeof *index->assets);
    if (!index->assets || !bell_table_reserve(&index->numbers, allocator, count))
        return BELL_FAIL_MEMORY(error, "a pack's index");
    for (uint32_t i = 0; i < count; i++) {
        const bell_result result = add_asset(index, bell_value_get_item(list, i), allocator, error);
        if (result != BELL_OK) {
            char place[32];
            snprintf(place, sizeof place, "assets[%u]", i);
            bell_error_add_subject(error, place);
            return result;
        }
    }
    return BELL_OK;
}

bell_result bell_pack_index_read(const bell_value *root, const bell_allocator *allocator, pack_index *index,
                                 bell_error *error) {
    *index = (pack_index){0};
    BELL_TRY(read_count(root, "version", UINT32_MAX, &index->version, error));
    if (index->version > BELL_PACK_VERSION)
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                         "Update Bellcote, or cook into a new folder with this version.",
                         "the pack has format version %u, and Bellcote %s reads up to version %d",
                         index->version, BELL_VERSION, BELL_PACK_VERSION);
    const bell_result result = read_assets(index, bell_value_get_field(root, "assets"), allocator, error);
    if (result != BELL_OK)
        bell_pack_index_free(index, allocator);
    return result;
}

bell_result bell_pack_index_find(const pack_index *index, const char *guid, const pack_asset **asset,
                                 bell_error *error) {
    bell_guid standard;
    BELL_TRY(bell_guid_parse(guid, &standard, error));
    const uint64_t number = bell_table_get(&index->numbers, BELL_NAME_KEY(standard.text));
    if (!number)
        return BELL_FAIL(error, BELL_ERROR_NOT_FOUND,
                         "Compare it with the GUID in the source's settings, and cook the pack again.",
                         "the pack has no asset with the GUID %s", standard.text);
    *asset = &index->assets[number - 1];
    return BELL_OK;
}

void bell_pack_index_free(pack_index *index, const bell_allocator *allocator) {
    for (uint32_t i = 0; i < index->asset_count; i++) {
        bell_free(allocator, index->assets[i].name);
        bell_free(allocator, index->assets[i].layout.digests);
    }
    bell_free(allocator, index->assets);
    bell_table_free(&index->numbers, allocator);
    *index = (pack_index){0};
}
