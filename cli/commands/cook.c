// `bellcote cook`: makes a pack that holds exactly the given sources.
#include "cook/artifact.h"
#include "cook/record.h"
#include "io/command.h"

#include <string.h>

enum {
    OUTPUT,
    ENCODING,
    STREAM_ENCODING,
    KBPS,
    BITS,
};

typedef struct cook_run {
    source_list sources;
    encoding_defaults defaults;
    pack_folder folder;
    cook_record old;
    json_t *old_entries; // By GUID.
    json_t *entries, *receipts;
    size_t cooked_count, unchanged_count;
} cook_run;

// The artifact is checked too, so that cooking repairs a damaged pack.
static bool can_keep(const cook_run *self, const char *guid, const json_t *receipt) {
    return json_object_get(self->old_entries, guid) &&
           !receipt_change(record_receipt(&self->old, guid), receipt) &&
           bell_pack_check(self->old.engine, self->old.pack, guid) == BELL_OK;
}

// A receipt must describe the bytes that were cooked, so a source that changed during the cook is refused.
static bool is_unchanged(const cook_run *self, const source_file *source, const json_t *receipt,
                         bell_error *error) {
    json_t *after = receipt_for(source, &self->defaults, error);
    const bool is_same =
        after && (!receipt_change(receipt, after) ||
                  fail_with(error, BELL_ERROR_IO, "Cook again once nothing is writing to it.",
                            "%s: it changed while it was being cooked", source->path));
    json_decref(after);
    return is_same;
}

static bool add_asset(cook_run *self, const source_file *source, bell_error *error) {
    const char *guid = source->settings.guid.text, *playback = playback_name(&source->settings);
    json_t *receipt = receipt_for(source, &self->defaults, error);
    if (!receipt)
        return false;
    json_t *entry =
        json_pack("{sssoss}", "guid", guid, "name", json_text(source->name), "playback", playback);
    json_array_append_new(self->entries, entry);
    json_object_set_new(self->receipts, guid, receipt);
    if (can_keep(self, guid, receipt)) {
        json_object_update_missing(entry, json_object_get(self->old_entries, guid));
        json_object_update_missing(receipt, record_receipt(&self->old, guid));
        self->unchanged_count++;
        return true;
    }
    if (!artifact_cook(&self->folder, source, &self->defaults, entry, receipt, error) ||
        !is_unchanged(self, source, receipt, error))
        return false;
    report_warning(source->path, json_field(receipt, "warning"));
    self->cooked_count++;
    return true;
}

// A new GUID is saved only once its source has cooked, and before any pack names it.
static bool cook_source(cook_run *self, source_file *source, bell_error *error) {
    const bool is_new = !source->settings.guid.text[0];
    const size_t cooked_before = self->cooked_count;
    if ((is_new && !settings_complete(source->path, &source->settings, error)) ||
        !add_asset(self, source, error) ||
        (is_new && !settings_write(source->path, &source->settings, error)))
        return false;
    if (self->cooked_count > cooked_before)
        printf("%-8s %s  %s  %s\n", is_new ? "new" : "cooked", source->settings.guid.text,
               playback_name(&source->settings), source->name);
    return true;
}

// It goes on past a failure, so that one run names every bad source.
static bool cook_sources(cook_run *self, bell_error *error) {
    size_t failed_count = 0;
    for (size_t i = 0; i < self->sources.count; i++) {
        source_file *source = &self->sources.items[i];
        if (source->problem.code != BELL_OK || !cook_source(self, source, &source->problem)) {
            report_failure(&source->problem);
            failed_count++;
        }
    }
    return failed_count == 0 ||
           fail_with(error, BELL_ERROR_FORMAT, "", "%s: left as it was, because %zu of %zu sources failed",
                     self->folder.path, failed_count, self->sources.count);
}

static void print_summary(const cook_run *self) {
    size_t removed_count = 0;
    const char *guid;
    json_t *name;
    json_object_foreach(self->old.names, guid, name) {
        if (!json_object_get(self->receipts, guid)) {
            printf("%-8s %s  %s\n", "removed", guid, json_string_value(name));
            removed_count++;
        }
    }
    printf("%s: %zu cooked, %zu unchanged, %zu removed\n", self->folder.path, self->cooked_count,
           self->unchanged_count, removed_count);
}

// The sources' paths are stored relative to the pack, so that `verify` finds them wherever the project is
// moved.
static bool publish(const cook_run *self, const arguments *given, bell_error *error) {
    json_t *roots = json_array();
    for (int i = 0; i < given->operand_count; i++)
        json_array_append_new(roots, json_text(path_between(self->folder.path, given->operands[i]).text));
    json_t *receipts = json_pack("{sososO}", "sources", roots, "defaults", defaults_to_json(&self->defaults),
                                 "assets", self->receipts);
    json_t *index = json_pack("{sisnsO}", "version", BELL_PACK_VERSION, "receipts", "assets", self->entries);
    const bool is_published = folder_publish(&self->folder, index, receipts, error);
    if (is_published) {
        folder_sweep(&self->folder, index);
        print_summary(self);
    }
    json_decref(receipts);
    json_decref(index);
    return is_published;
}

// Removes leftover files. If the old index is unreadable, there is no telling which those are.
static void sweep_to_old_pack(const cook_run *self) {
    if (self->old.index || self->old.problem.code == BELL_ERROR_NOT_FOUND)
        folder_sweep(&self->folder, self->old.index);
}

static bool replace_pack(cook_run *self, const arguments *given, bell_error *error) {
    const bell_result old_state = self->old.problem.code;
    if (old_state == BELL_ERROR_FORMAT) {
        report_warning("cooking everything again", self->old.problem.message);
    } else if (old_state != BELL_OK && old_state != BELL_ERROR_NOT_FOUND) {
        *error = self->old.problem;
        return false;
    }
    sweep_to_old_pack(self);
    self->old_entries = record_entries(&self->old);
    self->entries = json_array();
    self->receipts = json_object();
    const bool is_done = cook_sources(self, error) && publish(self, given, error);
    if (!is_done)
        sweep_to_old_pack(self);
    json_decref(self->old_entries);
    json_decref(self->entries);
    json_decref(self->receipts);
    return is_done;
}

static bool check_sources(const cook_run *self, bell_error *error) {
    for (size_t i = 0; i < self->sources.count; i++)
        if (folder_owns(&self->folder, self->sources.items[i].path))
            return fail_with(error, BELL_ERROR_ARGUMENT,
                             "Move it out of the pack, or cook into another folder.",
                             "%s: this input is a file of the pack, which the cook may replace or remove",
                             self->sources.items[i].path);
    return true;
}

static bool cook(cook_run *self, const arguments *given, bell_error *error) {
    const char *path = given->values[OUTPUT] ? given->values[OUTPUT] : DEFAULT_PACK;
    if (strstr(path, "://"))
        return fail_with(error, BELL_ERROR_ARGUMENT, "Cook into a folder, and upload that.",
                         "%s: a pack cannot be written to a URL", path);
    if (self->sources.count == 0)
        return fail_with(error, BELL_ERROR_NOT_FOUND, "Name audio files, or folders that hold some.",
                         "%s: there is nothing to cook", given->operands[0]);
    if (!folder_claim(&self->folder, path, error))
        return false;
    const bool is_done = check_sources(self, error) && record_open(&self->old, path, error) &&
                         replace_pack(self, given, error);
    record_close(&self->old);
    folder_release(&self->folder);
    return is_done;
}

// An option takes the values of the field that it stands in for. Reports wrong usage, and returns false.
static bool read_option(const arguments *given, int option, const char *field, encoding *stated) {
    const char *text = given->values[option];
    if (!text)
        return true;
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    value = value ? value : json_text(text);
    const char *wanted = encoding_set(stated, field, value);
    json_decref(value);
    if (wanted)
        report_usage(given->command, "%s is %s, but must be %s", given->command->options[option].name, text,
                     wanted);
    return !wanted;
}

static bool read_defaults(const arguments *given, encoding_defaults *defaults) {
    if (!read_option(given, ENCODING, "encoding", &defaults->buffered) ||
        !read_option(given, KBPS, "kbps_per_channel", &defaults->buffered) ||
        !read_option(given, BITS, "bits", &defaults->buffered))
        return false;
    defaults->streamed = defaults->buffered;
    return read_option(given, STREAM_ENCODING, "encoding", &defaults->streamed);
}

static exit_code run(const arguments *given) {
    bell_error error;
    json_exit_without_memory();
    cook_run self = {0};
    if (!read_defaults(given, &self.defaults))
        return EXIT_USAGE;
    for (int i = 0; i < given->operand_count; i++)
        sources_add(&self.sources, given->operands[i]);
    const bool is_done = cook(&self, given, &error);
    sources_free(&self.sources);
    return is_done ? EXIT_DONE : report_failure(&error);
}

const command cook_command = {
    .name = "cook",
    .summary = "Make a pack of audio files, or of the folders that hold them, to load by GUID",
    .operand = "SOURCE",
    .takes_many = true,
    .options = {[OUTPUT] = {"--output", "-o", "PACK", "The pack's folder; default " DEFAULT_PACK, false},
                [ENCODING] = {"--encoding", NULL, "NAME",
                              "source, pcm, flac or opus, where settings do not say; default source", false},
                [STREAM_ENCODING] = {"--stream-encoding", NULL, "NAME", "The same, for streamed assets alone",
                                     false},
                [KBPS] = {"--kbps-per-channel", NULL, "N", "The bit rate of Opus, from 6 to 256; default 64",
                          false},
                [BITS] = {"--bits", NULL, "N",
                          "Round FLAC and PCM to 16 or 24 bits; default all that the source has", false}},
    .run = run,
};
