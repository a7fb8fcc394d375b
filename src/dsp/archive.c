// Saves and loads named values. Each is its name, a zero, its length in LEB128, and that many bytes.
#include "dsp/archive.h"

#include "base/assert.h"
#include "base/maths.h"

#include <math.h>
#include <string.h>

enum {
    /// Takes the place of the first letter of a value that has been read.
    READ_MARK = 1,
    /// A group's length is filled in last, so it has a fixed width, which is enough for 32 GiB.
    GROUP_LENGTH_BYTES = 5,
    ARRAY_ALIGNMENT = 8,
};

static void put(archive *store, const void *bytes, size_t byte_count) {
    if (byte_count && store->byte_count + byte_count <= store->capacity)
        memcpy(store->bytes + store->byte_count, bytes, byte_count);
    store->byte_count += byte_count;
}

static size_t length_bytes(uint64_t length) {
    size_t width = 1;
    while (length >>= 7)
        width++;
    return width;
}

// LEB128 may be wider than it needs to be.
static void put_length(archive *store, uint64_t length, size_t width) {
    for (; width--; length >>= 7, store->byte_count++)
        if (store->byte_count < store->capacity)
            store->bytes[store->byte_count] = (char)((length & 127) | (width ? 128 : 0));
}

static void save(archive *store, const char *name, const void *bytes, size_t byte_count, size_t alignment) {
    if (name) {
        put(store, name, strlen(name) + 1);
        const size_t width = length_bytes(byte_count);
        put_length(store, byte_count, width + ((0 - store->byte_count - width) & (alignment - 1)));
    }
    put(store, bytes, byte_count);
}

// A name may come from the file, so only what can be printed is kept.
static void add_to_path(archive *store, const char *name) {
    char *at = store->fault_path + strlen(store->fault_path);
    const char *end = store->fault_path + sizeof store->fault_path - 1;
    if (name && at > store->fault_path && at < end)
        *at++ = '.';
    for (; name && *name && at < end; name++)
        *at++ = (char)(*name >= ' ' && *name <= '~' ? *name : '?');
}

static void fail(archive *store, archive_fault fault, const char *name, const char *choice) {
    if (store->fault)
        return;
    store->fault = fault;
    for (uint32_t depth = 0; depth <= store->depth; depth++)
        add_to_path(store, store->groups[depth].name);
    add_to_path(store, name);
    add_to_path(store, choice);
}

bool bell_archive_require(archive *store, bool condition) {
    if (store->is_loading && !condition)
        fail(store, ARCHIVE_INVALID, store->last_name, NULL);
    return condition;
}

// Gives the content of the value at `at`, or NULL if it does not end by `end`.
static char *content_of(char *at, const char *end, size_t *byte_count) {
    at = memchr(at, 0, (size_t)(end - at));
    uint64_t length = 0;
    for (unsigned shift = 0; at && ++at < end; shift = bell_min32(shift + 7, 63)) {
        length |= (uint64_t)(*at & 127) << shift;
        if (!(*at & 128)) {
            *byte_count = (size_t)length;
            return length < (size_t)(end - at) ? at + 1 : NULL;
        }
    }
    return NULL;
}

// Gives the start of the first unread value of that name, or of any name for NULL.
static char *find(archive *store, const char *name, char **content, size_t *byte_count) {
    archive_group *group = &store->groups[store->depth];
    const char *end = store->bytes + group->end;
    for (char *at = store->bytes + group->next; at < end && !store->fault; at = *content + *byte_count) {
        *content = content_of(at, end, byte_count);
        if (!*content) {
            fail(store, ARCHIVE_INVALID, NULL, NULL);
            break;
        }
        if (*at != READ_MARK && (!name || strcmp(at, name) == 0))
            return at;
        if (*at == READ_MARK && at == store->bytes + group->next)
            group->next = (size_t)(*content - store->bytes) + *byte_count;
    }
    return NULL;
}

// Gives a value's content and length, or NULL if it is absent. A packed one has the length that is asked for.
static char *load(archive *store, const char *name, size_t *byte_count) {
    archive_group *group = &store->groups[store->depth];
    store->last_name = name;
    if (!name) {
        group->is_packed = true;
        if (group->is_absent || !bell_archive_require(store, *byte_count <= group->end - group->next))
            return NULL;
        group->next += *byte_count;
        return store->bytes + group->next - *byte_count;
    }
    char *content, *start = find(store, name, &content, byte_count);
    if (!start)
        return NULL;
    *start = READ_MARK;
    return content;
}

const char *bell_archive_next(archive *store) {
    return find(store, NULL, &(char *){NULL}, &(size_t){0});
}

bool bell_archive_has(archive *store, const char *name) {
    return find(store, name, &(char *){NULL}, &(size_t){0});
}

void bell_archive_enter(archive *store, const char *name) {
    BELL_ASSERT(store->depth + 1 < ARCHIVE_MAX_DEPTH);
    archive_group group = {.name = name};
    if (store->is_loading) {
        size_t byte_count = 0;
        const char *content = load(store, name, &byte_count);
        group.is_absent = !content;
        group.next = content ? (size_t)(content - store->bytes) : 0;
        group.end = content ? group.next + byte_count : 0;
    } else {
        put(store, name, strlen(name) + 1);
        group.next = store->byte_count += GROUP_LENGTH_BYTES;
    }
    store->groups[++store->depth] = group;
    store->last_name = NULL;
}

void bell_archive_leave(archive *store) {
    BELL_ASSERT(store->depth || store->is_loading);
    const archive_group *group = &store->groups[store->depth];
    if (!store->is_loading) {
        const size_t end = store->byte_count;
        store->byte_count = group->next - GROUP_LENGTH_BYTES;
        put_length(store, end - group->next, GROUP_LENGTH_BYTES);
        store->byte_count = end;
    } else if (group->is_packed) {
        bell_archive_require(store, group->next == group->end);
    } else if (bell_archive_next(store)) {
        fail(store, ARCHIVE_UNKNOWN, bell_archive_next(store), NULL);
    }
    store->last_name = group->name;
    store->depth -= store->depth > 0;
}

void bell_archive_bytes(archive *store, const char *name, void *bytes, size_t byte_count) {
    if (!store->is_loading) {
        save(store, name, bytes, byte_count, 1);
        return;
    }
    size_t stored_count = byte_count;
    const char *stored = load(store, name, &stored_count);
    if (stored && bell_archive_require(store, stored_count == byte_count))
        memcpy(bytes, stored, byte_count);
}

// A named one takes only the bytes that it needs, so its member may grow wider.
uint64_t bell_archive_count(archive *store, const char *name, uint64_t value, uint64_t most) {
    size_t byte_count = name ? 0 : sizeof(uint32_t);
    if (!store->is_loading) {
        while (name && byte_count < sizeof value && value >> 8 * byte_count)
            byte_count++;
        save(store, name, &value, byte_count, 1);
        return value;
    }
    const char *stored = load(store, name, &byte_count);
    if (stored && bell_archive_require(store, byte_count <= sizeof value)) {
        value = 0;
        memcpy(&value, stored, byte_count);
    }
    return bell_archive_require(store, value <= most) ? value : 0;
}

const char *bell_archive_text(archive *store, const char *name, const char *text) {
    if (!store->is_loading) {
        save(store, name, text, strlen(text) + 1, 1);
        return text;
    }
    size_t byte_count = 0;
    const char *stored = load(store, name, &byte_count);
    return stored && bell_archive_require(store, byte_count && !stored[byte_count - 1]) ? stored : text;
}

uint32_t bell_archive_choice(archive *store, const char *name, uint32_t value, archive_namer *name_of) {
    BELL_ASSERT(store->is_loading || name_of(value));
    const char *text = bell_archive_text(store, name, store->is_loading ? NULL : name_of(value));
    if (!store->is_loading || !text)
        return value;
    for (uint32_t choice = 0; choice < ARCHIVE_MAX_CHOICES; choice++)
        if (name_of(choice) && strcmp(name_of(choice), text) == 0)
            return choice;
    fail(store, ARCHIVE_UNKNOWN, name, text);
    return value;
}

const void *bell_archive_array(archive *store, const char *name, const void *items, size_t *count,
                               size_t item_bytes) {
    if (!store->is_loading) {
        save(store, name, items, *count * item_bytes, ARRAY_ALIGNMENT);
        return items;
    }
    size_t byte_count = 0;
    const char *stored = load(store, name, &byte_count);
    if (!stored || !bell_archive_require(store, byte_count % item_bytes == 0 &&
                                                    (uintptr_t)stored % ARRAY_ALIGNMENT == 0))
        return items;
    *count = byte_count / item_bytes;
    return stored;
}

void bell_archive_number(archive *store, const char *name, float *value, float low, float high) {
    bell_archive_bytes(store, name, value, sizeof *value);
    bell_archive_require(store, *value >= low && *value <= high);
}

_Static_assert(sizeof(ramp) == 12 && offsetof(ramp, slope) == 4 && offsetof(ramp, frames_left) == 8,
               "captures store a ramp as its target, slope and frames left: save more under another name");

void bell_archive_ramp(archive *store, const char *name, ramp *line, float low, float high) {
    bell_archive_bytes(store, name, line, sizeof *line);
    if (!store->is_loading)
        return;
    const float rounding = 1e-5f * bell_maxf(fabsf(low), fabsf(high)), now = bell_ramp_at(line, 0);
    bell_archive_require(
        store, line->target >= low && line->target <= high && fabsf(line->slope) <= 2 * BELL_MODEST &&
                   line->frames_left <= BELL_BRIEF_FRAMES && now >= low - rounding && now <= high + rounding);
}

void bell_archive_floats(archive *store, const char *name, void *floats, size_t byte_count) {
    bell_archive_bytes(store, name, floats, byte_count);
    float *values = floats;
    for (size_t i = 0; store->is_loading && i < byte_count / sizeof *values; i++)
        values[i] = fabsf(values[i]) <= BELL_MODEST ? values[i] : 0;
}

void bell_archive_doubles(archive *store, const char *name, void *doubles, size_t byte_count) {
    bell_archive_bytes(store, name, doubles, byte_count);
    double *values = doubles;
    for (size_t i = 0; store->is_loading && i < byte_count / sizeof *values; i++)
        values[i] = fabs(values[i]) <= BELL_MODEST ? values[i] : 0;
}

bool bell_archive_has_sound(archive *store) {
    const bool is_there = bell_archive_count(store, "has_sound", !store->omits_sound, true);
    store->omitted_count += !is_there;
    return is_there;
}
