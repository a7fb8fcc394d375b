// Words a sound's speakers, loops and markers as tags, which src/asset/codecs/tags.c reads.
#include "encode/comments.h"

#include "encode/retimer.h"

void comments_visit(const source_sound *sound, uint32_t rate, bool is_flac, comment_visitor *visit,
                    void *user) {
    const bell_decoder_info *info = &sound->info;
    char text[64 + sizeof info->markers->label];
    if (!sound_has_usual_speakers(sound)) {
        snprintf(text, sizeof text,
                 is_flac ? "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x%X" : "BELLCOTE_SPEAKERS=%u",
                 info->speaker_mask);
        visit(user, text);
    }
    for (uint32_t i = 0; i < info->loop_count; i++) {
        const bell_loop loop = retimed_loop(info, info->loops[i], rate);
        snprintf(text, sizeof text, "BELLCOTE_LOOP=%u %u %u", loop.start_frame, loop.end_frame, loop.mode);
        visit(user, text);
    }
    for (uint32_t i = 0; i < info->marker_count; i++) {
        const bell_marker *marker = &info->markers[i];
        const uint64_t frame = retimed_frame(info, marker->frame, rate),
                       end = retimed_frame(info, marker->frame + info->marker_lengths[i], rate);
        snprintf(text, sizeof text, "BELLCOTE_MARKER=%u %u %s", (uint32_t)frame, (uint32_t)(end - frame),
                 marker->label);
        visit(user, text);
    }
}
