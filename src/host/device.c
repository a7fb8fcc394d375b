// The default sound device, through cubeb.
#include "host/device.h"

#include "base/error.h"

#if BELL_WITH_DEVICE

#include "base/maths.h"
#include "base/memory.h"
#include "base/ramp.h"

#include <cubeb/cubeb.h>
#include <stdatomic.h>
#include <time.h>

enum {
    DRAIN_POLLS = 300,
    POLL_NANOSECONDS = 5000000
};

struct sound_device {
    device_request request;
    cubeb *context;
    cubeb_stream *stream;
    ramp level; ///< The audio thread's.
    atomic_bool must_drain, has_stopped;
};

// Giving fewer frames than were asked for tells cubeb to play out what it has and stop.
static long fill(cubeb_stream *stream, void *user, const void *input, void *output, long frame_count) {
    (void)stream, (void)input;
    sound_device *device = user;
    float *samples = output;
    uint32_t count = (uint32_t)frame_count;
    if (atomic_load(&device->must_drain)) {
        if (device->level.target != 0)
            bell_ramp_to(&device->level, 0, device->request.rate / 100);
        count = bell_min32(count, device->level.frames_left);
    }
    device->request.pull(device->request.user, samples, count);
    // Some back ends wrap rather than clip what is past full scale.
    for (uint32_t frame = 0; frame < count; frame++)
        for (uint32_t channel = 0; channel < device->request.channel_count; channel++, samples++)
            *samples = bell_clampf(*samples, -1, 1) * bell_ramp_at(&device->level, frame);
    bell_ramp_advance(&device->level, count);
    return count;
}

static void note_state(cubeb_stream *stream, void *user, cubeb_state state) {
    (void)stream;
    if (state == CUBEB_STATE_DRAINED || state == CUBEB_STATE_ERROR)
        atomic_store(&((sound_device *)user)->has_stopped, true);
}

static cubeb_channel_layout layout_for(uint32_t channel_count) {
    static const cubeb_channel_layout layouts[] = {[1] = CUBEB_LAYOUT_MONO,
                                                   [2] = CUBEB_LAYOUT_STEREO,
                                                   [4] = CUBEB_LAYOUT_QUAD,
                                                   [6] = CUBEB_LAYOUT_3F2_LFE,
                                                   [8] = CUBEB_LAYOUT_3F4_LFE};
    return layouts[channel_count];
}

static bell_result start(sound_device *device, bell_error *error) {
    const device_request *request = &device->request;
    if (cubeb_init(&device->context, "Bellcote", NULL) != CUBEB_OK)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no sound system was found");
    cubeb_stream_params format = {CUBEB_SAMPLE_FLOAT32NE, request->rate, request->channel_count,
                                  layout_for(request->channel_count), CUBEB_STREAM_PREF_NONE};
    // cubeb takes from 1 to 96000 frames.
    const uint32_t latency_frames = bell_min32(bell_max32(request->latency_frames, BELL_BLOCK_FRAMES), 96000);
    if (cubeb_stream_init(device->context, &device->stream, "Game", NULL, NULL, NULL, &format, latency_frames,
                          fill, note_state, device) != CUBEB_OK) {
        device->stream = NULL;
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no sound device would open through %s",
                         cubeb_get_backend_id(device->context));
    }
    if (cubeb_stream_start(device->stream) != CUBEB_OK)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the sound device would not start");
    return BELL_OK;
}

bell_result bell_device_open(const device_request *request, const bell_allocator *allocator,
                             sound_device **opened, bell_error *error) {
    sound_device *device = bell_allocate_zeroed(allocator, 1, sizeof *device);
    if (!device)
        return BELL_FAIL_MEMORY(error, "the sound device");
    device->request = *request;
    device->level = bell_ramp_still(1);
    const bell_result result = start(device, error);
    if (result == BELL_OK) {
        *opened = device;
    } else {
        atomic_store(&device->has_stopped, true);
        bell_device_close(device, allocator);
    }
    return result;
}

bell_result bell_device_check(sound_device *device, bell_error *error) {
    return atomic_load(&device->has_stopped)
               ? BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the sound device was lost")
               : BELL_OK;
}

void bell_device_close(sound_device *device, const bell_allocator *allocator) {
    if (!device)
        return;
    atomic_store(&device->must_drain, true);
    for (int polls = 0; polls < DRAIN_POLLS && !atomic_load(&device->has_stopped); polls++)
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    if (device->stream) {
        cubeb_stream_stop(device->stream);
        cubeb_stream_destroy(device->stream);
    }
    if (device->context)
        cubeb_destroy(device->context);
    bell_free(allocator, device);
}

#else

bell_result bell_device_open(const device_request *request, const bell_allocator *allocator,
                             sound_device **device, bell_error *error) {
    (void)request, (void)allocator, (void)device;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                     "Build with cubeb (BELL_WITH_DEVICE), or call bell_render yourself.",
                     "this build cannot use sound devices");
}

bell_result bell_device_check(sound_device *device, bell_error *error) {
    (void)device, (void)error;
    return BELL_OK;
}

void bell_device_close(sound_device *device, const bell_allocator *allocator) {
    (void)device, (void)allocator;
}

#endif
