// OpenAL Soft as a player. Its sources are made beforehand and reused, as a game would.
#include "openal_stream.h"
#include "player.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct openal_player {
    player face;
    player_setup setup;
    ALCdevice *device;
    ALCcontext *context;
    ALuint buffers[CLIP_COUNT], reverbs[REVERB_COUNT];
    uint32_t stream_count;
    openal_stream streams[STREAM_COUNT];
    ALuint sources[];
} openal_player;

static openal_player *whole(player *face) {
    return (openal_player *)face;
}

static void begin_tick(player *face) {
    alcSuspendContext(whole(face)->context);
}

static void start(player *face, uint32_t index, const voice_setup *voice) {
    openal_player *self = whole(face);
    const ALuint source = self->sources[index];
    alSourcef(source, AL_GAIN, voice->gain);
    if (voice->is_stream) {
        self->streams[self->stream_count++] = start_openal_stream(source, &self->setup, voice->offset_frames);
        return;
    }
    alSourcei(source, AL_BUFFER, (ALint)self->buffers[voice->clip]);
    if (self->setup.has_effects)
        alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)self->reverbs[voice->bus % REVERB_COUNT], 0,
                   AL_FILTER_NULL);
    // A call that would only repeat a default is left out, so that the peer is not charged for it.
    if (voice->loops)
        alSourcei(source, AL_LOOPING, AL_TRUE);
    if (voice->offset_frames)
        alSourcei(source, AL_SAMPLE_OFFSET, (ALint)voice->offset_frames);
    if (self->setup.is_positioned) {
        if (voice->rate != 1)
            alSourcef(source, AL_PITCH, voice->rate);
        alSource3f(source, AL_POSITION, voice->position.x, voice->position.y, voice->position.z);
    } else if (!self->setup.is_stereo) {
        // OpenAL has no pan, so the voice goes on the arc between the front speakers.
        alSource3f(source, AL_POSITION, 0.5f * voice->pan, 0, -sqrtf(1 - 0.25f * voice->pan * voice->pan));
    }
    alSourcePlay(source);
}

static void move(player *face, const bell_vec3 *positions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        alSource3f(whole(face)->sources[i], AL_POSITION, positions[i].x, positions[i].y, positions[i].z);
}

static void move_listener(player *face, bell_vec3 position) {
    (void)face;
    alListener3f(AL_POSITION, position.x, position.y, position.z);
}

static void stop_all(player *face) {
    alSourceStopv((ALsizei)whole(face)->setup.voice_count, whole(face)->sources);
}

static void end_tick(player *face) {
    openal_player *self = whole(face);
    for (uint32_t i = 0; i < self->stream_count; i++)
        refill_openal_stream(&self->streams[i]);
    alcProcessContext(self->context);
}

static void render(player *face, float *samples) {
    alcRenderSamplesSOFT(whole(face)->device, samples, BLOCK_FRAMES);
}

static uint32_t count_mixed(player *face) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole(face)->setup.voice_count; i++) {
        ALint state = 0;
        alGetSourcei(whole(face)->sources[i], AL_SOURCE_STATE, &state);
        count += state == AL_PLAYING;
    }
    return count;
}

static void close_player(player *face) {
    openal_player *self = whole(face);
    const ALenum error = alGetError();
    if (error != AL_NO_ERROR)
        fail("OpenAL Soft refused a call: %s", alGetString(error));
    alDeleteSources((ALsizei)self->setup.voice_count, self->sources);
    alDeleteBuffers(CLIP_COUNT, self->buffers);
    for (uint32_t i = 0; i < self->stream_count; i++)
        close_openal_stream(&self->streams[i]);
    if (self->setup.has_effects)
        alDeleteAuxiliaryEffectSlots(REVERB_COUNT, self->reverbs);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(self->context);
    alcCloseDevice(self->device);
    free(self);
}

// The HRTF mode can only be chosen in a file, which the library reads at its first call. The built-in HRTF is
// named, or a new library would pick up an older package's shorter one.
static ALCdevice *open_device(void) {
    char path[] = "/tmp/bellcote-bench-XXXXXX";
    FILE *file = create_temporary(path);
    fputs("[general]\ndrivers = null\ndefault-hrtf = Built-In HRTF\nhrtf-mode = full\n"
          "[decoder]\nnfc = false\n",
          file);
    fclose(file);
    setenv("ALSOFT_CONF", path, 1);
    ALCdevice *device = alcLoopbackOpenDeviceSOFT(NULL);
    unlink(path);
    if (!device)
        fail("OpenAL Soft has no loopback device");
    return device;
}

static void open_context(openal_player *self) {
    const ALCint attributes[][2] = {{ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
                                    {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
                                    {ALC_FREQUENCY, RATE},
                                    {ALC_MONO_SOURCES, (ALCint)self->setup.voice_count},
                                    {ALC_MAX_AUXILIARY_SENDS, self->setup.has_effects},
                                    {ALC_HRTF_SOFT, self->setup.is_binaural},
                                    {ALC_OUTPUT_LIMITER_SOFT, self->setup.has_effects},
                                    {0, 0}};
    self->device = open_device();
    self->context = alcCreateContext(self->device, (const ALCint *)attributes);
    if (!self->context || !alcMakeContextCurrent(self->context))
        fail("OpenAL Soft would not make a context");
    ALCint has_hrtf = 0;
    alcGetIntegerv(self->device, ALC_HRTF_SOFT, 1, &has_hrtf);
    if ((has_hrtf != 0) != self->setup.is_binaural)
        fail("OpenAL Soft would not turn its HRTF %s", self->setup.is_binaural ? "on" : "off");
    alDistanceModel(self->setup.is_positioned ? AL_INVERSE_DISTANCE_CLAMPED : AL_NONE);
    alDopplerFactor(0);
}

// The library lists its resamplers by display name. The second of each pair is what version 1.19 has.
static ALint find_resampler(bell_resampler resampler) {
    static const char *const names[][2] = {
        [BELL_RESAMPLER_SINC] = {"23rd order Sinc (fast)", "23rd order Sinc"},
        [BELL_RESAMPLER_CUBIC] = {"Cubic Spline", "Cubic"}};
    for (int choice = 0; choice < 2; choice++)
        for (ALint i = 0; i < alGetInteger(AL_NUM_RESAMPLERS_SOFT); i++)
            if (strcmp(names[resampler][choice], alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, i)) == 0)
                return i;
    fail("this OpenAL Soft has no resampler named %s", names[resampler][0]);
}

static void add_reverbs(openal_player *self) {
    ALuint effect;
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alGenAuxiliaryEffectSlots(REVERB_COUNT, self->reverbs);
    for (uint32_t i = 0; i < REVERB_COUNT; i++) {
        alEffectf(effect, AL_REVERB_DECAY_TIME, reverb_decay_seconds[i]);
        alAuxiliaryEffectSloti(self->reverbs[i], AL_EFFECTSLOT_EFFECT, (ALint)effect);
    }
    alDeleteEffects(1, &effect);
}

// Its low-pass is a second-order shelf, here 40 dB deep.
static void add_lowpasses(const openal_player *self) {
    ALuint filter;
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(filter, AL_LOWPASS_GAINHF, 0.01f);
    for (uint32_t i = 0; i < self->setup.voice_count; i++)
        alSourcei(self->sources[i], AL_DIRECT_FILTER, (ALint)filter);
    alDeleteFilters(1, &filter);
}

// It mixes these as fast as it mixes floats, or faster.
static void fill_buffer(ALuint buffer, sound clip) {
    const size_t byte_count = sizeof *clip.samples * clip.frame_count * clip.channel_count;
    alBufferData(buffer, clip.channel_count == 2 ? AL_FORMAT_STEREO16 : AL_FORMAT_MONO16, clip.samples,
                 (ALsizei)byte_count, (ALsizei)clip.rate);
}

static void write_name(openal_player *self, ALint resampler) {
    char version[32] = "?";
    sscanf(alGetString(AL_VERSION), "%*s ALSOFT %31s", version);
    const bool resamples = self->setup.clip_rate != RATE;
    snprintf(self->face.name, sizeof self->face.name, "OpenAL Soft %s%s%s%s", version, resamples ? ", " : "",
             resamples ? alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, resampler) : "",
             self->setup.is_binaural ? ", full HRTF" : "");
}

player *open_openal(const player_setup *setup) {
    openal_player *self = allocate(1, sizeof *self + setup->voice_count * sizeof *self->sources);
    self->face = (player){"",       begin_tick, start,  move,        move_listener,
                          stop_all, end_tick,   render, count_mixed, close_player};
    self->setup = *setup;
    open_context(self);

    alGenBuffers(CLIP_COUNT, self->buffers);
    for (size_t i = 0; i < CLIP_COUNT; i++)
        fill_buffer(self->buffers[i], clip_of(setup, i));
    const ALint resampler = find_resampler(setup->resampler);
    alGenSources((ALsizei)setup->voice_count, self->sources);
    for (uint32_t i = 0; i < setup->voice_count; i++) {
        alSourcei(self->sources[i], AL_SOURCE_RESAMPLER_SOFT, resampler);
        alSourcei(self->sources[i], AL_DIRECT_CHANNELS_SOFT, setup->is_stereo);
    }
    if (setup->has_lowpass)
        add_lowpasses(self);
    if (setup->has_effects)
        add_reverbs(self);
    write_name(self, resampler);
    return &self->face;
}
