// Reads, writes and settles the choice of an encoding.
#include "cook/encoding.h"

#include <string.h>
#include <strings.h>

enum {
    MIN_KBPS = 6,
    DEFAULT_KBPS = 64,
    MAX_KBPS = 256,
};

const char *const encoding_fields[] = {"encoding", "kbps_per_channel", "bits", NULL};

static const char *const kind_names[] = {[ENCODING_SOURCE] = "source",
                                         [ENCODING_PCM] = "pcm",
                                         [ENCODING_FLAC] = "flac",
                                         [ENCODING_OPUS] = "opus",
                                         [ENCODING_CUSTOM] = "custom"};

static const char *set_kind(encoding *stated, const char *name) {
    for (encoding_kind kind = ENCODING_SOURCE; name && kind <= ENCODING_CUSTOM; kind++) {
        if (strcasecmp(name, kind_names[kind]) == 0) {
            stated->kind = kind;
            return NULL;
        }
    }
    return "source, pcm, flac, opus or custom";
}

const char *encoding_set(encoding *stated, const char *field, const json_t *value) {
    const double number = json_number_value(value);
    if (strcmp(field, "encoding") == 0)
        return set_kind(stated, json_string_value(value));
    if (strcmp(field, "bits") == 0) {
        if (number != 16 && number != 24)
            return "16 or 24";
        stated->bits = (uint32_t)number;
    } else {
        if (number < MIN_KBPS || number > MAX_KBPS || number != (uint32_t)number)
            return "a whole number from 6 to 256";
        stated->kbps_per_channel = (uint32_t)number;
    }
    return NULL;
}

static bool has_bits(encoding_kind kind) {
    return kind == ENCODING_PCM || kind == ENCODING_FLAC;
}

const char *encoding_idle_field(encoding stated) {
    if (stated.kind && stated.kbps_per_channel && stated.kind != ENCODING_OPUS)
        return "kbps_per_channel";
    return stated.kind && stated.bits && !has_bits(stated.kind) ? "bits" : NULL;
}

static uint32_t first_stated(uint32_t stated, uint32_t by_option, uint32_t otherwise) {
    return stated ? stated : by_option ? by_option : otherwise;
}

encoding encoding_settle(encoding stated, encoding defaults) {
    encoding settled = {.kind = first_stated(stated.kind, defaults.kind, ENCODING_SOURCE)};
    if (settled.kind == ENCODING_OPUS)
        settled.kbps_per_channel =
            first_stated(stated.kbps_per_channel, defaults.kbps_per_channel, DEFAULT_KBPS);
    if (has_bits(settled.kind))
        settled.bits = first_stated(stated.bits, defaults.bits, 0);
    return settled;
}

static json_t *number_if_stated(uint32_t number) {
    return number ? json_integer(number) : NULL;
}

json_t *encoding_to_json(encoding stated) {
    return json_pack("{ss*so*so*}", "encoding", kind_names[stated.kind], "kbps_per_channel",
                     number_if_stated(stated.kbps_per_channel), "bits", number_if_stated(stated.bits));
}

encoding encoding_from_json(const json_t *object) {
    encoding stated = {0};
    for (const char *const *field = encoding_fields; *field; field++)
        encoding_set(&stated, *field, json_object_get(object, *field));
    return stated;
}
