// The mock card plays what it has been given as a timer ticks. It never runs dry by itself.
#define PIC // ALSA's headers then declare a plug-in that is loaded at run time.
#include "mock_card.h"

#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sys/timerfd.h>

enum {
    TICKS_A_SECOND = 200
};

mock_card the_card;

typedef struct card_stream {
    snd_pcm_ioplug_t io;
    snd_pcm_uframes_t written, played;
} card_stream;

static int prepare(snd_pcm_ioplug_t *io) {
    card_stream *stream = io->private_data;
    stream->written = stream->played = 0;
    return the_card.is_unplugged ? -ENODEV : 0;
}

static int do_nothing(snd_pcm_ioplug_t *io) {
    (void)io;
    return 0;
}

// It has lost what it held, as after an underrun.
static int resume(snd_pcm_ioplug_t *io) {
    return snd_pcm_ioplug_set_state(io, SND_PCM_STATE_XRUN);
}

static snd_pcm_sframes_t get_position(snd_pcm_ioplug_t *io) {
    return (snd_pcm_sframes_t)((card_stream *)io->private_data)->played;
}

static snd_pcm_sframes_t take(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas,
                              snd_pcm_uframes_t offset, snd_pcm_uframes_t frame_count) {
    const int16_t *samples = (const int16_t *)areas->addr + 2 * offset;
    for (snd_pcm_uframes_t i = 0; i < frame_count && the_card.frame_count < CARD_FRAMES; i++) {
        the_card.left[the_card.frame_count] = samples[2 * i];
        the_card.frame_count++;
    }
    ((card_stream *)io->private_data)->written += frame_count;
    return (snd_pcm_sframes_t)frame_count;
}

static int tick(snd_pcm_ioplug_t *io, struct pollfd *files, unsigned count, unsigned short *events) {
    (void)files, (void)count;
    card_stream *stream = io->private_data;
    uint64_t tick_count;
    *events = POLLOUT;
    if (read(io->poll_fd, &tick_count, sizeof tick_count) < 0 || io->state != SND_PCM_STATE_RUNNING)
        return 0;
    stream->played += tick_count * CARD_RATE / TICKS_A_SECOND;
    if (stream->played > stream->written)
        stream->played = stream->written;
    const int state =
        the_card.is_unplugged ? SND_PCM_STATE_DISCONNECTED : atomic_exchange(&the_card.next_state, 0);
    return state ? snd_pcm_ioplug_set_state(io, (snd_pcm_state_t)state) : 0;
}

static int close_stream(snd_pcm_ioplug_t *io) {
    close(io->poll_fd);
    free(io->private_data);
    the_card.open_count--;
    return 0;
}

static void limit_formats(snd_pcm_ioplug_t *io) {
    const unsigned accesses[] = {SND_PCM_ACCESS_RW_INTERLEAVED, SND_PCM_ACCESS_MMAP_INTERLEAVED};
    snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_ACCESS, 2, accesses);
    snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_FORMAT, 1, (unsigned[]){SND_PCM_FORMAT_S16});
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_CHANNELS, 2, 2);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_RATE, CARD_RATE, CARD_RATE);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 128, 1 << 16);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIODS, 2, 32);
}

#pragma GCC visibility push(default)
SND_PCM_PLUGIN_DEFINE_FUNC(card);
SND_PCM_PLUGIN_SYMBOL(card)
#pragma GCC visibility pop

// One stream at a time may have it.
SND_PCM_PLUGIN_DEFINE_FUNC(card) {
    (void)root, (void)conf;
    static const snd_pcm_ioplug_callback_t calls = {.start = do_nothing,
                                                    .stop = do_nothing,
                                                    .pointer = get_position,
                                                    .transfer = take,
                                                    .close = close_stream,
                                                    .prepare = prepare,
                                                    .resume = resume,
                                                    .poll_revents = tick};
    if (the_card.is_unplugged || stream != SND_PCM_STREAM_PLAYBACK)
        return -ENOENT;
    if (the_card.open_count)
        return -EBUSY;
    card_stream *self = calloc(1, sizeof *self);
    if (!self)
        return -ENOMEM;
    the_card.open_count++;
    self->io = (snd_pcm_ioplug_t){.version = SND_PCM_IOPLUG_VERSION,
                                  .name = "Mock card",
                                  .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
                                  .poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK),
                                  .poll_events = POLLIN,
                                  .callback = &calls,
                                  .private_data = self};
    const struct timespec period = {.tv_nsec = 1000000000 / TICKS_A_SECOND};
    timerfd_settime(self->io.poll_fd, 0, &(struct itimerspec){period, period}, NULL);
    const int result = snd_pcm_ioplug_create(&self->io, name, stream, mode);
    if (result < 0) {
        close_stream(&self->io);
        return result;
    }
    limit_formats(&self->io);
    *pcmp = self->io.pcm;
    return 0;
}
