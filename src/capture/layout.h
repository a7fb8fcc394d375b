// The wire's structs and enums as a capture stores them: by name, through the rows of wire_tables.c.
#ifndef BELL_CAPTURE_LAYOUT_H
#define BELL_CAPTURE_LAYOUT_H

#include "dsp/archive.h"
#include "wire/packet.h"

// The tables are switches, so that the compiler finds a value that has no row.
#pragma GCC diagnostic error "-Wswitch"

/// Defines an archive_namer for an enum, from a NAMED for each of its values.
#define CAPTURE_NAMER(function, type, rows)                                                                  \
    const char *function(uint32_t value) {                                                                   \
        switch ((type)value) { rows }                                                                        \
        return NULL;                                                                                         \
    }
#define NAMED(value, name)                                                                                   \
    case value:                                                                                              \
        return name;

enum {
    /// No command is longer, whatever its lists hold.
    CAPTURE_COMMAND_BYTES = 8192
};

typedef enum capture_field_type {
    CAPTURE_NO_FIELD, ///< Ends the rows.
    CAPTURE_UNUSED,   ///< Padding, which is not stored.
    CAPTURE_WHOLE,
    CAPTURE_NUMBER,
    CAPTURE_RAMP,
    CAPTURE_CHOICE,
    CAPTURE_LIST,
} capture_field_type;

typedef struct capture_layout capture_layout;

/// One member of a struct.
typedef struct capture_field {
    const char *name;
    capture_field_type type;
    uint16_t offset, byte_count; ///< A list has no byte count.
    /// What a file that lacks the field means. A member that has this value is left out of the file.
    double default_value;
    uint64_t most;                       ///< Of a whole number, or of a list's length.
    archive_namer *name_of;              ///< Of a choice.
    const capture_layout *(*item)(void); ///< Of a list.
    uint16_t count_offset;               ///< Of a list's length, a uint32_t.
} capture_field;

struct capture_layout {
    const char *name;
    size_t byte_count;
    const capture_field *fields; ///< Those of a command leave out its wire_command.
};

/// NULL past a family's last operation, and past the last family.
const capture_layout *bell_command_layout(uint32_t family, uint32_t operation);

const capture_layout *bell_config_layout(void);

/// The names of the enums that a capture's records and the mixer's state also store.
archive_namer bell_resource_kind_name, bell_bus_value_name, bell_level_line_name, bell_outlet_kind_name,
    bell_loop_mode_name, bell_spread_name, bell_sample_format_name;

/// Saves a struct's fields, or loads them into a zeroed one. Returns its size, with any list that follows it.
size_t bell_archive_struct(archive *store, const capture_layout *layout, void *object);

void bell_command_save(archive *store, const wire_command *command);

/// Loads the next command into CAPTURE_COMMAND_BYTES. Returns false if there is none or the archive fails.
bool bell_command_load(archive *store, wire_command *command);

#endif
