// What an earlier cook left: the pack as the engine sees it, and its receipts. A receipt records the hash and
// the settings of the source that an artifact was cooked from, which tells whether it is out of date.
#ifndef BELL_CLI_COOK_RECORD_H
#define BELL_CLI_COOK_RECORD_H

#include "cook/hash.h"
#include "cook/sources.h"

#define DEFAULT_PACK "pack"

typedef struct cook_record {
    bell_engine *engine;
    bell_pack pack;
    bell_error problem; ///< Why the pack would not open, with BELL_ERROR_NOT_FOUND if there is none.
    json_t *names;      ///< From each GUID in the pack to its name.
    json_t *index;      ///< NULL unless the pack opened from a folder.
    json_t *receipts;   ///< NULL if they are missing or unreadable.
} cook_record;

/// Opens the pack in a folder or at a URL. One that is missing or damaged is no failure here.
bool record_open(cook_record *record, const char *location, bell_error *error);

void record_close(cook_record *record);

/// A new object that has the index's entries by their GUIDs.
json_t *record_entries(const cook_record *record);

/// An asset's receipt, or NULL.
json_t *record_receipt(const cook_record *record, const char *guid);

/// A new object that stands for the defaults among the receipts.
json_t *defaults_to_json(const encoding_defaults *defaults);

/// The defaults that the pack was cooked with.
encoding_defaults record_defaults(const cook_record *record);

/// The receipt that cooking `source` now would leave, but for warnings. NULL if it cannot be read.
json_t *receipt_for(const source_file *source, const encoding_defaults *defaults, bell_error *error);

/// Says what differs between two receipts, or gives NULL if their artifacts would be the same.
const char *receipt_change(const json_t *then, const json_t *now);

#endif
