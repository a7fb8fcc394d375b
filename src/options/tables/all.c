// The list of all the tables.
#include "options/tables.h"

const option_table *const bell_option_tables[] = {
    &bell_engine_table,     &bell_play_table,
    &bell_cue_table,        &bell_node_table,
    &bell_listener_table,   &bell_profile_table,
    &bell_clip_table,       &bell_push_table,
    &bell_take_table,       &bell_bus_table,
    &bell_snapshot_table,   &bell_tap_table,
    &bell_layer_table,      &bell_recipe_table,
    &bell_decoder_table,    &bell_http_table,
    &bell_microphone_table, &bell_capture_table,
    &bell_replay_table,     &bell_bank_table,
    &bell_scene_table,      &bell_entity_load_table,
    &bell_track_table,      &bell_transition_table,
    &bell_music_table,      &bell_dial_table,
    &bell_region_table,     &bell_entity_table,
    &bell_footsteps_table,  &bell_step_table,
    &bell_dialogue_table,   &bell_line_table,
    &bell_say_table,        NULL,
};
