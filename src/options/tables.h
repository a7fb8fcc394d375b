// The table of each public options struct. Each concept's is a file in tables/, so that a game links only
// those of the calls that it makes. An effect's rows are in its descriptor.
#ifndef BELL_OPTIONS_TABLES_H
#define BELL_OPTIONS_TABLES_H

#include "options/table.h"

#include <bellcote/clip.h>
#include <bellcote/component.h>
#include <bellcote/cue.h>

extern const option_table bell_engine_table, bell_play_table, bell_cue_table, bell_node_table,
    bell_listener_table, bell_profile_table, bell_clip_table, bell_push_table, bell_take_table,
    bell_bus_table, bell_snapshot_table, bell_tap_table, bell_layer_table, bell_recipe_table,
    bell_decoder_table, bell_http_table, bell_microphone_table, bell_capture_table, bell_replay_table,
    bell_bank_table, bell_scene_table, bell_entity_load_table, bell_track_table, bell_transition_table,
    bell_music_table, bell_dial_table, bell_region_table, bell_entity_table, bell_footsteps_table,
    bell_step_table;

extern const option_table bell_dialogue_table, bell_line_table, bell_say_table;

/// The part of bell_cue_table that a cue inherits from the default rules.
extern const option_table bell_rule_table;

/// Every table, and then NULL. It is for the generators and the tests.
extern const option_table *const bell_option_tables[];

/// A cue's options, in which each rule that is at its default is `base`'s.
bell_cue_options bell_cue_inherit(const bell_cue_options *own, const bell_cue_options *base);

// bell_options_check for the tables that are unrolled for speed. Their defaults functions are beside
// them.
bell_result bell_play_options_check_ranges(const bell_play_options *options, bell_error *error);
bell_result bell_entity_options_check_ranges(const bell_entity_options *options, bell_error *error);
bell_result bell_listener_check_ranges(const bell_listener *listener, bell_error *error);
bell_result bell_profile_check_ranges(const bell_profile *profile, bell_error *error);

/// Checks a list of markers that the game has given. `beats_per_bar` is 0 where there is no tempo.
bell_result bell_timed_markers_check(const bell_timed_marker *markers, size_t count, uint32_t beats_per_bar,
                                     bell_error *error);

/// The room that a copy of checked markers takes, with their labels.
size_t bell_timed_markers_bytes(const bell_timed_marker *markers, size_t count);

/// Copies markers, and puts their labels after them. Returns the end of that room.
char *bell_timed_markers_copy(bell_timed_marker *copy, const bell_timed_marker *markers, size_t count);

// The choices that several tables share. They are defined here so that CHOICES can count them.
static const char *const bell_storage_names[] = {"auto", "float", "int16", "encoded", NULL};
static const char *const bell_panning_names[] = {"inherit", "hrtf", "equal_power", "planar", NULL};
static const char *const bell_loop_mode_names[] = {"forward", "pingpong", "backward", "auto", NULL};
static const char *const bell_fade_curve_names[] = {"linear", "equal_power", NULL};
static const char *const bell_isa_names[] = {"best",   "scalar", "sse2",    "avx2",
                                             "avx512", "neon",   "simd128", NULL};

#endif
