// Changes a value in a capture of version 2.
#include "edit.h"

typedef struct span {
    const uint8_t *start, *end;
} span;

typedef struct value {
    const char *name;
    span content;
} value;

typedef struct change {
    enum {
        SET,
        REMOVE,
        REVERSE,
        FIND
    } action;
    span content; ///< To set, or what was found.
    bool is_done;
} change;

static bool next_value(span *rest, value *out) {
    if (rest->start == rest->end)
        return false;
    out->name = (const char *)rest->start;
    const uint8_t *at = rest->start + strlen(out->name);
    size_t length = 0;
    for (unsigned shift = 0; !shift || *at & 128; shift += 7)
        if (*++at & 127)
            length |= (size_t)(*at & 127) << shift;
    out->content = (span){at + 1, at + 1 + length};
    rest->start = out->content.end;
    return true;
}

// It is aligned, in case it is an array.
static void write_value(archive *out, const char *name, span content) {
    bell_archive_array(out, name, content.start, &(size_t){(size_t)(content.end - content.start)}, 1);
}

static void write_reversed(archive *out, span group) {
    value first, one;
    if (!next_value(&(span){group.start, group.end}, &first))
        return;
    span rest = group;
    for (span ahead = rest; next_value(&ahead, &one) && strcmp(one.name, first.name) == 0;)
        rest = ahead;
    write_reversed(out, rest);
    for (group.end = rest.start; next_value(&group, &one);)
        write_value(out, one.name, one.content);
}

// What follows `name` in a path that starts with it, or NULL.
static const char *after(const char *path, const char *name) {
    const size_t length = strlen(name);
    if (strncmp(path, name, length) != 0 || (path[length] && path[length] != '.'))
        return NULL;
    return path + length + (path[length] == '.');
}

static void rewrite(archive *out, span group, const char *path, change *edit) {
    if (!*path) {
        write_reversed(out, group);
        edit->is_done = true;
        return;
    }
    const bool is_last = !strchr(path, '.') && edit->action != REVERSE;
    for (value one; next_value(&group, &one);) {
        const char *rest = after(path, one.name);
        if (!rest) {
            write_value(out, one.name, one.content);
        } else if (!is_last) {
            bell_archive_enter(out, one.name);
            rewrite(out, one.content, rest, edit);
            bell_archive_leave(out);
        } else if (edit->action != SET && !edit->is_done) {
            edit->content = one.content;
            edit->is_done = true;
        }
    }
    if (is_last && edit->action == SET) {
        write_value(out, path, edit->content);
        edit->is_done = true;
    }
}

// Gives whether the record was changed.
static bool rewrite_record(archive *out, const capture_record *record, const char *path, change *edit) {
    const span payload = {(const uint8_t *)(record + 1), (const uint8_t *)(record + 1) + record->byte_count};
    for (span rest = payload; rest.start < rest.end;) {
        value one;
        next_value(&rest, &one);
        if (strcmp(one.name, "record") == 0 && after(path, (const char *)one.content.start))
            rewrite(out, payload, after(path, (const char *)one.content.start), edit);
    }
    return edit->is_done;
}

static span find_in(const capture_record *record, const char *path) {
    change search = {.action = FIND};
    archive unused = bell_archive_saver(NULL, 0);
    rewrite_record(&unused, record, path, &search);
    return search.content;
}

static void apply(file_content *file, const char *path, change edit) {
    capture_record *record = next_record(*file, NULL);
    const bool exists = edit_find(*file, path, &(size_t){0});
    archive measured = bell_archive_saver(NULL, 0);
    for (; record; record = next_record(*file, record), measured.byte_count = 0)
        if ((!exists || find_in(record, path).start) && rewrite_record(&measured, record, path, &edit))
            break;
    if (!record) {
        fail_msg("no record has %s", path);
        return;
    }
    const size_t head_bytes = (size_t)((uint8_t *)record - file->bytes);
    const size_t old_end = head_bytes + bell_record_bytes(record->byte_count);
    const size_t new_end = head_bytes + bell_record_bytes(measured.byte_count);
    const size_t byte_count = new_end + file->byte_count - old_end;
    uint8_t *bytes = calloc(1, byte_count);
    assert_non_null(bytes);
    memcpy(bytes, file->bytes, head_bytes + sizeof *record);
    memcpy(bytes + new_end, file->bytes + old_end, file->byte_count - old_end);
    capture_record *changed = (capture_record *)(bytes + head_bytes);
    archive out = bell_archive_saver(changed + 1, measured.byte_count);
    rewrite_record(&out, record, path, &edit);
    changed->byte_count = out.byte_count;
    changed->checksum = bell_record_checksum(changed);
    free(file->bytes);
    *file = (file_content){bytes, byte_count};
}

void edit_set(file_content *file, const char *path, const void *bytes, size_t byte_count) {
    apply(file, path, (change){SET, {bytes, (const uint8_t *)bytes + byte_count}, false});
}

void edit_remove(file_content *file, const char *path) {
    apply(file, path, (change){.action = REMOVE});
}

void edit_reverse(file_content *file, const char *path) {
    apply(file, path, (change){.action = REVERSE});
}

const uint8_t *edit_find(file_content file, const char *path, size_t *byte_count) {
    span found = {0};
    for (capture_record *record = NULL; !found.start && (record = next_record(file, record));)
        found = find_in(record, path);
    *byte_count = (size_t)(found.end - found.start);
    return found.start;
}

bool edit_holds_text(file_content file, const char *path, const char *text) {
    for (capture_record *record = NULL; (record = next_record(file, record));) {
        const span found = find_in(record, path);
        if (found.start && strcmp((const char *)found.start, text) == 0)
            return true;
    }
    return false;
}
