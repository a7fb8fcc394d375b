// Chooses the voice that gives way when a cue is at its instance limit: the least audible.
//
// Jitter is left out of every loudness here. Otherwise a repeated sound would lose to its own last play by
// chance.
#include "base/maths.h"
#include "control/engine.h"
#include "control/voices/placement.h"
#include "control/voices/sends.h"

// A new play has yet to give its attack, so it wins unless it is this much quieter.
#define NEWCOMER_BONUS 1.25f

// Keeps the cost of a play from growing with a very large limit.
enum {
    MOST_CANDIDATES = 256
};

static float without_jitter(float loudness, const cue_link *link) {
    return link->gain_factor > 0 ? loudness / link->gain_factor : 0;
}

static float loudness_of(const bell_engine *engine, const voice_record *voice) {
    return voice->motion.paused ? 0
                                : without_jitter(bell_voice_loudness(engine, voice), bell_cue_link_of(voice));
}

voice_record *bell_cue_least_audible(const bell_engine *engine, const cue_record *cue, bool is_local,
                                     bool skips_paused) {
    voice_record *least = NULL, *voice = cue->oldest;
    float least_loudness = 0;
    for (int count = 0; voice && count < MOST_CANDIDATES; voice = bell_cue_link_of(voice)->newer) {
        if (bell_cue_link_of(voice)->is_local != is_local ||
            (skips_paused && bell_voice_clock(engine, voice)->is_paused))
            continue;
        const float loudness = loudness_of(engine, voice);
        // The older gives way if they differ only by rounding.
        if (!count++ || loudness < least_loudness * 0.999f) {
            least = voice;
            least_loudness = loudness;
        }
    }
    return least;
}

bool bell_cue_play_loses_to(const bell_engine *engine, const bell_play_options *options,
                            const bell_profile *profile, const cue_link *link, const voice_record *voice) {
    // A play with no gain is about to be faded in.
    const float gain = options->gain == 0 ? 1 : without_jitter(options->gain, link);
    const uint32_t bus_index = bell_handle_index(options->bus.id);
    send_levels sent =
        bell_send_list_audibility(engine, bell_bus_at(&engine->buses, bus_index), BELL_SENDS_OF(options));
    float loudness = gain * bell_maxf(engine->buses.audibility[bus_index], sent.post_fader);
    if (options->placement == BELL_PLACEMENT_WORLD && engine->world.has_listener) {
        loudness *= bell_spatial_gain(&engine->world.listener, &options->source, profile);
        sent.pre_fader *= bell_occlusion_gain(&options->source, profile);
    }
    loudness = bell_maxf(loudness, gain * sent.pre_fader);
    // A dial that raises the cue's voices will raise this one too.
    return loudness * bell_maxf(bell_voice_scale(voice).gain, 1) * NEWCOMER_BONUS <
           loudness_of(engine, voice);
}
