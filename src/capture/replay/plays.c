// Works out what played when, from a capture's labels and the mixer's own slots.
#include "capture/replay/replay.h"

#include "base/maths.h"

struct replay_play {
    uint64_t voice;
    uint64_t start_frame, end_frame; ///< On the mixer's clock. The end is BELL_NEVER until it has come.
    bool is_group;                   ///< Only its parts are reported.
    char names[CAPTURE_LABEL_NAMES][CAPTURE_MAX_NAME_BYTES + 1];
};

bell_result bell_replay_label(bell_replay *replay, archive *store) {
    capture_label label = {0};
    bell_archive_label(store, &label);
    BELL_TRY(bell_replay_check_archive(replay, store));
    REPLAY_REQUIRE(label.slot < WIRE_MAX_SLOTS && !replay->labels[label.slot],
                   "a label's slot is out of range or taken");
    replay_play *play = replay->labels[label.slot] = bell_allocate(&replay->allocator, sizeof *play);
    if (!play)
        return BELL_FAIL_MEMORY(&replay->error, "a label");
    *play = (replay_play){.voice = label.voice, .end_frame = BELL_NEVER};
    for (int i = 0; i < CAPTURE_LABEL_NAMES; i++)
        memcpy(play->names[i], label.names[i], strlen(label.names[i]));
    return BELL_OK;
}

bell_result bell_replay_begin_play(bell_replay *replay, uint32_t slot_number, uint64_t start_frame) {
    REPLAY_REQUIRE(replay->labels[slot_number], "a start has no label");
    replay->plays[slot_number] = replay->labels[slot_number];
    replay->labels[slot_number] = NULL;
    replay->plays[slot_number]->start_frame = bell_max64(start_frame, replay->mix->frame);
    return BELL_OK;
}

// A slot is released some time after it falls silent, and until then a seek or a resume can bring it back.
void bell_replay_watch_plays(bell_replay *replay) {
    for (uint32_t number = 0; number < replay->mix->page_count * WIRE_PAGE_SLOTS; number++) {
        replay_play *play = replay->plays[number];
        const slot *voice = bell_mixer_slot(replay->mix, number);
        if (!play || !voice)
            continue;
        play->is_group = bell_slot_is_group(voice);
        const mix_clock *clock = voice->clock;
        const uint64_t frame = replay->mix->frame, stop_end = bell_motion_stop_end(&voice->motion);
        if (clock->lag && voice->motion.start_frame >= bell_slot_now(replay->mix, voice))
            play->start_frame = bell_clock_audio_frame(clock, frame, voice->motion.start_frame);
        if (!(bell_slot_flags(replay->mix, voice) & (WIRE_SLOT_ENDED | WIRE_SLOT_SILENCED)))
            play->end_frame = BELL_NEVER;
        else if (play->end_frame == BELL_NEVER)
            play->end_frame = stop_end < bell_slot_now(replay->mix, voice)
                                  ? bell_clock_audio_frame(clock, frame, stop_end)
                                  : frame;
    }
}

void bell_replay_end_play(bell_replay *replay, uint32_t slot_number, bool is_at_end) {
    replay_play *play = replay->plays[slot_number];
    if (!play)
        return;
    const uint64_t end_frame = bell_min64(play->end_frame, replay->mix->frame);
    bell_replay_play report = {.size = sizeof report,
                               .is_unfinished = is_at_end && play->end_frame == BELL_NEVER,
                               .voice = {play->voice},
                               .start_frame = play->start_frame - replay->info.first_frame,
                               .end_frame = end_frame - replay->info.first_frame,
                               .clip = play->names[0],
                               .cue = play->names[1],
                               .key = play->names[2],
                               .bus = play->names[3]};
    if (replay->options.on_play && play->start_frame < end_frame && !play->is_group)
        replay->options.on_play(&report, replay->options.user);
    replay->plays[slot_number] = NULL;
    bell_free(&replay->allocator, play);
}
