// Cues that are easy to recognise by their samples, and a log of their events.
#ifndef TEST_SUPPORT_CUE_RIG_H
#define TEST_SUPPORT_CUE_RIG_H

#include "support/stage.h"

typedef struct cue_log {
    uint32_t count;
    struct {
        bell_event event; ///< Its pointers are cleared.
        char name[64], error[256];
    } entries[64];
} cue_log;

/// Empties the log and has it record the events of cues, takes and the lock. It must outlive the stage.
void cue_log_start(cue_log *log, stage *scene);

/// Declares a cue whose only take is a constant, lasting `frame_count`.
void cue_declare_constant(stage *scene, const char *name, bell_cue_options options, float value,
                          uint32_t frame_count);

/// Play or loop, and fail the test if that fails.
bell_voice cue_play(stage *scene, const char *name, const bell_play_options *options);
bell_voice cue_loop(stage *scene, const char *name, const bell_play_options *options);

/// Plays, and gives why the play was dropped.
bell_drop cue_drop(stage *scene, const char *name, const bell_play_options *options);

bell_cue_info cue_info(stage *scene, const char *name);
bell_explanation cue_explain(stage *scene, const char *name);

/// Options for a play at (x, 0, 0).
bell_play_options play_at(float x);

/// Runs until any smoothing is over, and gives the last sample on the left.
float stage_settle(stage *scene);

#endif
