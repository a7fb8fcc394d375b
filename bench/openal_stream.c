// Loops the music through an OpenAL source.
#include "openal_stream.h"

#include <AL/al.h>
#include <AL/alext.h>

enum {
    BUFFER_FRAMES = 8192
};

static void seek(const openal_stream *stream, uint32_t frame) {
    if (!stream->file || fseek(stream->file, WAV_HEADER_BYTES + (long)frame * WAV_FRAME_BYTES, SEEK_SET) != 0)
        fail("cannot read the music");
}

static void queue(const openal_stream *stream, ALuint buffer) {
    int16_t samples[2 * BUFFER_FRAMES];
    size_t frame_count = fread(samples, WAV_FRAME_BYTES, BUFFER_FRAMES, stream->file);
    if (frame_count < BUFFER_FRAMES) {
        seek(stream, 0);
        frame_count +=
            fread(samples + 2 * frame_count, WAV_FRAME_BYTES, BUFFER_FRAMES - frame_count, stream->file);
    }
    alBufferData(buffer, AL_FORMAT_STEREO16, samples, (ALsizei)(frame_count * WAV_FRAME_BYTES),
                 (ALsizei)stream->rate);
    alSourceQueueBuffers(stream->source, 1, &buffer);
}

openal_stream start_openal_stream(unsigned source, const player_setup *setup, uint32_t offset_frames) {
    openal_stream stream = {
        .file = fopen(setup->music_path, "rb"), .rate = setup->clip_rate, .source = source};
    seek(&stream, offset_frames);
    alGenBuffers(QUEUED_BUFFERS, stream.buffers);
    for (size_t i = 0; i < QUEUED_BUFFERS; i++)
        queue(&stream, stream.buffers[i]);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    alSourcePlay(source);
    return stream;
}

void refill_openal_stream(const openal_stream *stream) {
    ALint played_count = 0;
    alGetSourcei(stream->source, AL_BUFFERS_PROCESSED, &played_count);
    for (; played_count > 0; played_count--) {
        ALuint buffer;
        alSourceUnqueueBuffers(stream->source, 1, &buffer);
        queue(stream, buffer);
    }
}

void close_openal_stream(const openal_stream *stream) {
    alDeleteBuffers(QUEUED_BUFFERS, stream->buffers);
    fclose(stream->file);
}
