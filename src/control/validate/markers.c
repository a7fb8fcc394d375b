// Checks the followers of voices that have markers.
#include "control/validate/validation.h"

violation bell_validate_markers(validation *run) {
    const bell_engine *engine = run->engine;
    uint32_t followed_count = 0, flagged_count = 0;
    for (uint32_t i = 0; i < engine->markers.followers.count; i++) {
        const marker_follower *follower = &engine->markers.followers.items[i];
        const voice_record *voice = bell_voice_at(&engine->voices, bell_handle_index(follower->voice.id));
        if (bell_voice_handle(voice).id != follower->voice.id || voice->life <= VOICE_OVER)
            voice = NULL;
        REQUIRE(follower->base_speed > 0, "a follower has a speed");
        REQUIRE(!voice || voice->has_follower, "a voice knows that it has a follower");
        followed_count += voice != NULL;
    }
    for (uint32_t index = 0; index < engine->voices.used_count; index++) {
        const voice_record *voice = bell_voice_at(&engine->voices, index);
        flagged_count += voice->life > VOICE_OVER && voice->has_follower;
    }
    REQUIRE(followed_count == flagged_count, "a voice has one follower at most");
    return NULL;
}
