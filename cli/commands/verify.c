// `bellcote verify`: says whether a pack is up to date with its sources, and separately, whether it is
// undamaged.
#include "cook/artifact.h"
#include "cook/record.h"
#include "io/command.h"
#include "io/progress.h"
#include "io/text.h"

#include <bellcote/engine.h>

#include <string.h>

enum {
    GUID,
    SOURCES,
    JSON
};

#define HINT_COOK "Run bellcote cook."
#define HINT_NONE "Nothing to do."

typedef struct inspection {
    cook_record record;
    encoding_defaults defaults;
    source_list sources;
    bell_guid only; // Empty for every asset.
    json_t *rows;
    json_t *listed;  // The set of GUIDs that have a row.
    json_t *entries; // The index's, by GUID.
    size_t fault_count;
} inspection;

static json_t *finding(const char *state, const char *message, const char *hint) {
    return json_pack("{sssoso}", "state", state, "message", json_text(message), "hint", json_text(hint));
}

// A finding that makes the command fail.
static json_t *fault(inspection *self, const char *state, const char *message, const char *hint) {
    self->fault_count++;
    return finding(state, message, hint);
}

static bool has_no_pack(const inspection *self) {
    return self->record.problem.code == BELL_ERROR_NOT_FOUND;
}

static json_t *check_package(inspection *self) {
    const bell_error *problem = &self->record.problem;
    if (problem->code == BELL_OK)
        return finding("passed", "the index is valid", HINT_NONE);
    if (has_no_pack(self))
        return fault(self, "not_checked", problem->message, "Run bellcote cook, or name the pack's folder.");
    return fault(self, "failed", problem->message, problem->hint);
}

static json_t *check_artifact(inspection *self, const char *guid) {
    const cook_record *record = &self->record;
    if (!json_object_get(record->names, guid))
        return record->pack.id || has_no_pack(self)
                   ? finding("not_checked", "there is no artifact", HINT_COOK)
                   : finding("not_checked", "the index cannot be read", "Mend the package first.");
    if (bell_pack_check(record->engine, record->pack, guid) == BELL_OK)
        return finding("passed", "every byte matches its hash", HINT_NONE);
    const bell_error *error = bell_last_error(record->engine);
    return fault(self, "failed", error->message, error->hint);
}

// Most sources cook to the same bytes under a new revision of the cooker, and those are not stale.
static bool cooks_alike(const inspection *self, const source_file *source) {
    json_t *entry = json_object(), *receipt = json_object();
    const json_t *old_entry = json_object_get(self->entries, source->settings.guid.text);
    bell_error error;
    const bool is_alike = artifact_cook(NULL, source, &self->defaults, entry, receipt, &error) &&
                          json_equal(json_object_get(entry, "sha256"), json_object_get(old_entry, "sha256"));
    json_decref(entry);
    json_decref(receipt);
    return is_alike;
}

static json_t *compare_with_receipt(inspection *self, const source_file *source, json_t *then) {
    bell_error error;
    json_t *now = receipt_for(source, &self->defaults, &error);
    if (!now)
        return fault(self, "unknown", error.message, error.hint);
    json_t *cooker = json_object_get(then, "cooker");
    if (cooker && !json_equal(cooker, json_object_get(now, "cooker")) && cooks_alike(self, source)) {
        json_object_set(now, "cooker", cooker);
        json_object_del(now, "encoded");
        json_object_update_missing(now, then);
    }
    const char *change = receipt_change(then, now);
    json_decref(now);
    return change ? fault(self, "stale", change, HINT_COOK)
                  : finding("current", "the source and its settings are as they were cooked", HINT_NONE);
}

// A shipped pack has no sources and needs no receipts, so an unknown state is not a failure.
static json_t *check_cook(inspection *self, const char *guid, const source_file *source) {
    const cook_record *record = &self->record;
    if (source && source->problem.code != BELL_OK)
        return fault(self, "unknown", source->problem.message, source->problem.hint);
    if (!record->pack.id && !has_no_pack(self))
        return finding("unknown", "the index cannot be read", "Mend the package first.");
    if (!json_object_get(record->names, guid))
        return source ? fault(self, "not_cooked", "the source is not in the pack", HINT_COOK)
                      : fault(self, "not_cooked", "no asset or source has this GUID",
                              "Check the GUID, and run bellcote cook on its source.");
    json_t *receipt = record_receipt(record, guid);
    if (!receipt)
        return finding("unknown", "there is no receipt to compare with",
                       "Verify the folder that was cooked, or run bellcote cook.");
    if (!source)
        return finding("unknown", "its source was not found",
                       "Say where it is with --sources. If it was deleted, run bellcote cook.");
    return compare_with_receipt(self, source, receipt);
}

static void add_row(inspection *self, const char *guid, const char *name, const source_file *source) {
    if (self->only.text[0] && strcmp(guid, self->only.text) != 0)
        return;
    const char *warning = json_field(record_receipt(&self->record, guid), "warning");
    json_array_append_new(self->rows,
                          json_pack("{ss?so?sososs*}", "guid", guid[0] ? guid : NULL, "name",
                                    name ? json_text(name) : NULL, "cook", check_cook(self, guid, source),
                                    "artifact", check_artifact(self, guid), "warning",
                                    warning[0] ? warning : NULL));
    json_object_set(self->listed, guid, json_true());
}

static void add_rows(inspection *self) {
    progress line = progress_start("Verifying");
    const size_t total = self->sources.count + json_object_size(self->record.names);
    for (size_t i = 0; i < self->sources.count; i++) {
        const source_file *source = &self->sources.items[i];
        progress_update(&line, i, self->sources.count);
        add_row(self, source->settings.guid.text, source->name, source);
    }
    const char *guid;
    json_t *name;
    json_object_foreach(self->record.names, guid, name) {
        if (json_object_get(self->listed, guid))
            continue;
        progress_update(&line, json_array_size(self->rows), total);
        add_row(self, guid, json_string_value(name), NULL);
    }
    progress_end(&line);
    if (self->only.text[0] && json_array_size(self->rows) == 0)
        add_row(self, self->only.text, NULL, NULL);
}

static void find_sources(inspection *self, const char *pack_path, const char *chosen) {
    if (chosen) {
        sources_add(&self->sources, chosen);
        return;
    }
    const json_t *roots = json_object_get(self->record.receipts, "sources");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        const char *root = json_string_value(json_array_get(roots, i));
        const path_text path = path_follow(pack_path, root ? root : "");
        if (root && os_exists(path.text))
            sources_add(&self->sources, path.text);
    }
}

static void print_finding(const char *subject, const json_t *found) {
    path_text state = path_format("%s", json_field(found, "state"));
    char *gap = strchr(state.text, '_');
    if (gap)
        *gap = ' ';
    printf("  %-9s %s", subject, state.text);
    if (strcmp(json_field(found, "hint"), HINT_NONE) != 0)
        printf(": %s\n  %-9s %s", json_field(found, "message"), "", json_field(found, "hint"));
    putchar('\n');
}

static void print_text(const json_t *report) {
    puts(json_field(report, "pack"));
    print_finding("package", json_object_get(report, "package"));
    const json_t *rows = json_object_get(report, "assets");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *guid = json_field(row, "guid"), *warning = json_field(row, "warning");
        printf("%s  %s\n", guid[0] ? guid : "(no GUID)", json_field(row, "name"));
        print_finding("cook", json_object_get(row, "cook"));
        print_finding("artifact", json_object_get(row, "artifact"));
        if (warning[0])
            printf("  %-9s %s\n", "warning", warning);
    }
}

static void inspect(inspection *self, const arguments *given) {
    const char *pack_path = given->operands[0];
    self->rows = json_array();
    self->listed = json_object();
    self->entries = record_entries(&self->record);
    self->defaults = record_defaults(&self->record);
    find_sources(self, pack_path, given->values[SOURCES]);
    json_t *package = check_package(self);
    add_rows(self);
    json_t *report = json_pack("{sosbsoso}", "pack", json_text(pack_path), "ok", self->fault_count == 0,
                               "package", package, "assets", self->rows);
    if (given->values[JSON]) {
        json_dumpf(report, stdout, 0);
        putchar('\n');
    } else {
        print_text(report);
    }
    json_decref(report);
    json_decref(self->listed);
    json_decref(self->entries);
    sources_free(&self->sources);
}

static exit_code run(const arguments *given) {
    inspection self = {0};
    bell_error error;
    if (given->values[GUID] && bell_guid_parse(given->values[GUID], &self.only, &error) != BELL_OK)
        return report_usage(given->command, "%s", error.message);
    json_exit_without_memory();
    if (!record_open(&self.record, given->operands[0], &error))
        return report_failure(&error);
    inspect(&self, given);
    error = self.record.problem;
    record_close(&self.record);
    if (self.fault_count == 0)
        return EXIT_DONE;
    if (error.code == BELL_OK)
        fail_with(&error, BELL_ERROR_INTEGRITY, "", "%s: the pack is out of date or damaged (problems: %zu)",
                  given->operands[0], self.fault_count);
    fflush(stdout);
    return report_failure(&error);
}

const command verify_command = {
    .name = "verify",
    .summary = "Check a pack, in a folder or at a URL, against its hashes and its sources",
    .operand = "PACK",
    .default_operand = DEFAULT_PACK,
    .options = {[GUID] = {"--guid", NULL, "GUID", "Only this asset", false},
                [SOURCES] = {"--sources", NULL, "FOLDER", "Where the sources are; default where they were",
                             false},
                [JSON] = {"--json", NULL, NULL, "Print one JSON object", false}},
    .run = run,
};
