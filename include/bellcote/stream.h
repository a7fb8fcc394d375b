// Streams: clips that are decoded as they play, and pushed clips, which the game writes as they play.
//
// Load a streamed clip with the `stream` option, in any format, from a file, a URL or bytes in memory. Its
// voices have every control, route and effect, and give the same bits as the clip in memory, at any rate and
// through loops, intros and seeks. A clip in BELL_STORAGE_ENCODED is a stream from a copy of its file, and
// all of this holds for it too. But like a decoded clip, a one-shot of it is dropped rather than played late.
//
// # Buffering
//
// Loading threads keep ahead of each voice, and go on while the game stalls. They stay half a second ahead
// for an encoded clip and a second for a file, up to about 60,000 of the clip's frames, which is 1.2 s at 48
// kHz. For a server, or with `single_threaded_files`, they always keep that many.
//
// A start or a seek is heard once 8192 frames have arrived. Those in the clip's head are always there, so a
// voice that begins with that many of the head ahead of it starts on its frame: see `head_seconds` in
// bell_clip_options. To start elsewhere on an exact frame, schedule the play ahead with `start_frame`: the
// buffer fills meanwhile. A virtual voice that comes back keeps time, and fades in once it has its frames.
// With BELL_OUTPUT_OFFLINE, bell_render reads what each block needs, so a stream never starves.
//
// A voice starves when its buffer runs dry. Just before that it fades out over 10 ms, holds its place and
// counts one underrun. It fades in by itself when there is more, and nothing is skipped or repeated.
//
// A seek cancels the reads that it makes useless, so a voice has at most one under way however fast the game
// seeks. At most eight reads of files are under way, loads included, eight more from memory, and eight for
// each server. So a disk or a server that hangs keeps nothing else waiting.
//
// # Failures
//
// An open or a read that fails is tried again after a pause, which doubles each time up to 2 s. It starts at
// 10 ms for a file, which is opened afresh, and at 100 ms for a server. A voice plays on from its buffer
// meanwhile, so a short fault is not heard, and a longer one is an underrun. An offline render waits, and
// gives the same bits as with no fault. Up to 64 streams that pause leave their turns to others. A read is
// given up once it has failed for this long, and each has the whole time to itself:
//
// | Reader | A file | A server | The longest `Retry-After` that it waits for |
// |---|---|---|---|
// | A stream | 20 s | 20 s | 120 s |
// | A stream in an offline render | 2 s | 5 s | 10 s |
// | A load in the background, or in a batch | 0.25 s | 5 s | 120 s |
// | A call that blocks | 0.05 s | 0.5 s | 10 s |
//
// bell_music_play does not keep a live game waiting for a server. If that gives such a failure, or nothing
// for 1 s, the call returns and the load goes on in the background.
//
// A stream also gives up a file that has been missing for a quarter of a second, or a read of one that has
// brought nothing for 20 s. What would fail in the same way again is given up at once: a file that is
// damaged, does not match its hash or has changed since the clip was loaded, and the replies that
// <bellcote/http.h> lists.
//
// # Memory and cost
//
// Each real voice has its own buffer and opens the file for itself. A virtual voice has neither, and one that
// is paused while real keeps both. A buffer counts in `max_clip_bytes`, with an allowance for the decoder,
// whatever the file's length. For 16 bits at 44.1 or 48 kHz:
//
// | From | Mono | Stereo |
// |---|--:|--:|
// | An encoded clip | 0.29 MB | 0.41 MB |
// | A file | 0.34 MB | 0.51 MB |
// | A URL, or with `single_threaded_files` | 0.55 MB | 0.80 MB |
//
// Most voices take less, and those of Vorbis files from one encoder share its codebooks. Some take more,
// outside the budget: one that is sped up or seeks often has up to 197 KB of decoded sound for each channel,
// and libFLAC needs more for frames of many more than the usual 4096 or 4608 samples.
//
// bell_play refuses a stream that would not fit. A voice gets its buffer when it becomes real, and if there
// is no room by then it ends with BELL_END_FAILED and the same error.
//
// Opus costs the most to decode. While any stream has a buffer, one thread wakes every 5 ms to look for
// requests. An MP3 with no LAME or FFmpeg header, or a FLAC that was joined or cut, is read through each time
// a voice opens it. Any MP3 or `ima4` is read up to the place of a voice's first seek. That is quick from a
// disk, but is a download over HTTP. The other formats have neither cost.
//
// Threads: call these on the game's thread, bell_push_write too.
#ifndef BELLCOTE_STREAM_H
#define BELLCOTE_STREAM_H

#include <bellcote/base.h>

/// What a stream's voice is doing.
typedef enum bell_stream_state {
    BELL_STREAM_BUFFERING = 0, ///< Silent until there is more: at the start, after a seek, or starved.
    BELL_STREAM_PLAYING = 1,   ///< Playing, or virtual.
    BELL_STREAM_PAUSED = 2,    ///< A seek now reads nothing.
    BELL_STREAM_ENDED = 3,     ///< The voice has ended.
    /// It was given up, and BELL_EVENT_STREAM_FAILED has fired once. The voice is in BELL_VOICE_FAILED, and
    /// bell_voice_explain gives the cause. It plays what it has, and then holds its place and its buffer. A
    /// seek opens the file again, and a play on its key replaces it.
    ///
    /// However such a voice ends, the reason is BELL_END_FAILED. A cue's ends when it has nothing left to
    /// play, a track's at once, and any other that does not loop after 60 s.
    BELL_STREAM_FAILED = 4,
} bell_stream_state;

/// A voice of a streamed or pushed clip, as of the last update. The counts cover the voice's whole life.
typedef struct bell_stream_info {
    uint32_t size;
    bell_stream_state state;
    double position_seconds;
    uint64_t byte_count;       ///< Read from the file or the server.
    uint64_t read_count;       ///< Reads of the file, or requests to the server.
    uint32_t underrun_count;   ///< How often it has starved.
    bell_bool is_seek_pending; ///< It is buffering at the place of a seek.
    bell_error error;          ///< Why it has failed. Otherwise all zero.
} bell_stream_info;

/// All of an engine's streams, as of the last update.
typedef struct bell_stream_totals {
    uint32_t size;
    uint32_t stream_count;    ///< Voices of streamed clips that have a buffer now.
    uint32_t buffering_count; ///< Of those, the ones in BELL_STREAM_BUFFERING,
    uint32_t failed_count;    ///< and the ones in BELL_STREAM_FAILED.
    uint64_t buffer_bytes;    ///< Their part of `max_clip_bytes`.
    uint64_t byte_count;      ///< Since the engine opened, as are the rest.
    uint64_t read_count;
    uint64_t underrun_count; ///< Pushed clips count too.
} bell_stream_totals;

/// Fills `info`, whose size the caller has set. A voice that has ended gives BELL_STREAM_ENDED and zeros.
/// Fails with BELL_ERROR_STATE if the voice's clip is in memory.
BELL_API bell_result bell_voice_get_stream_info(bell_engine *engine, bell_voice voice,
                                                bell_stream_info *info);

/// Fills `totals`, whose size the caller has set.
BELL_API bell_result bell_get_stream_totals(bell_engine *engine, bell_stream_totals *totals);

/// The format and the queue of a pushed clip.
typedef struct bell_push_options {
    uint32_t size;
    uint32_t sample_rate;   ///< Of what is written.
    uint32_t channel_count; ///< Of what is written.
    float capacity_seconds; ///< The most that can be queued.
    /// How much must be queued before it starts, or goes on after starving: at most half the capacity. More
    /// rides out later packets, and adds as much delay.
    float start_seconds;
    uint32_t reserved; ///< Must be 0.
    const char *name;  ///< As in bell_clip_options.
} bell_push_options;

/// What a pushed clip is doing.
typedef enum bell_push_state {
    BELL_PUSH_IDLE = 0,    ///< No voice is playing it: there is none, or it is paused or yet to start.
    BELL_PUSH_PLAYING = 1, ///< A voice is taking frames from the queue.
    BELL_PUSH_STARVED = 2, ///< Its voice ran out, and waits for more.
    BELL_PUSH_ENDED = 3,   ///< The end was marked, and every frame has been played.
} bell_push_state;

/// A pushed clip's queue. The frame counts are as of now, and the rest as of the last update.
typedef struct bell_push_info {
    uint32_t size;
    bell_push_state state;
    uint32_t queued_frames;  ///< Written and not yet played.
    uint32_t free_frames;    ///< The most that one write would take.
    uint64_t played_frames;  ///< Since it was created: a clock for video to follow.
    uint64_t underrun_count; ///< How often it has starved.
} bell_push_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_push_defaults.
BELL_API void bell_push_options_init(bell_push_options *options, size_t size);

/// The default options.
static inline bell_push_options bell_push_defaults(void) {
    bell_push_options options;
    bell_push_options_init(&options, sizeof options);
    return options;
}

/// Makes a clip that is a queue of samples, for voice chat, video or a synthesizer. Releasing the clip marks
/// its end.
///
/// One voice at a time can play it, and a later one goes on where the last stopped. That voice cannot seek or
/// loop. It is never virtual, so the queue drains even when it is silent.
///
/// Every frame plays once and in order. The voice starves while about 13 ms are still queued, since it needs
/// them to fade out on, so keep more than that ahead of the device's next callback.
BELL_API bell_result bell_push_create(bell_engine *engine, const bell_push_options *options, bell_clip *clip);

/// Queues interleaved frames, which the mixer sees without an update. If they do not all fit, it takes none
/// and fails with BELL_ERROR_LIMIT. NaN, or a sample beyond BELL_MAX_SAMPLE, is refused.
BELL_API bell_result bell_push_write(bell_engine *engine, bell_clip clip, const float *samples,
                                     uint32_t frame_count);

/// As bell_push_write, for samples of 16 bits. Full scale is 32768.
BELL_API bell_result bell_push_write_int16(bell_engine *engine, bell_clip clip, const int16_t *samples,
                                           uint32_t frame_count);

/// Says that nothing more will be written. The voice plays what is queued, and ends.
BELL_API bell_result bell_push_end(bell_engine *engine, bell_clip clip);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_push_get_info(bell_engine *engine, bell_clip clip, bell_push_info *info);

#endif
