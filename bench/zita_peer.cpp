// zita-convolver behind a C interface.
#include "zita_peer.h"

#include <zita-convolver.h>

#include <chrono>
#include <memory>
#include <thread>

struct zita_peer {
    Convproc convolver;
    uint32_t block_frames;
};

zita_peer *zita_open(const float *response, uint32_t frame_count, uint32_t block_frames) {
    auto peer = std::make_unique<zita_peer>();
    peer->block_frames = block_frames;
    Convproc &convolver = peer->convolver;
    convolver.set_options(Convproc::OPT_VECTOR_MODE | Convproc::OPT_FFTW_MEASURE);
    if (convolver.configure(2, 2, frame_count, block_frames, block_frames, Convproc::MAXPART, 0))
        return nullptr;
    for (uint32_t channel = 0; channel < 2; channel++)
        if (convolver.impdata_create(channel, channel, 2, const_cast<float *>(response) + channel, 0,
                                     static_cast<int32_t>(frame_count)))
            return nullptr;
    if (convolver.start_process(0, SCHED_OTHER))
        return nullptr;
    // It cannot be asked whether its threads have started, and until then it does their work in the caller.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return peer.release();
}

void zita_process(zita_peer *peer, const float *input, float *output) {
    for (uint32_t channel = 0; channel < 2; channel++) {
        float *to = peer->convolver.inpdata(channel);
        for (size_t i = 0; i < peer->block_frames; i++)
            to[i] = input[2 * i + channel];
    }
    peer->convolver.process(true);
    for (uint32_t channel = 0; channel < 2; channel++) {
        const float *from = peer->convolver.outdata(channel);
        for (size_t i = 0; i < peer->block_frames; i++)
            output[2 * i + channel] = from[i];
    }
}

void zita_close(zita_peer *peer) {
    delete peer;
}

int zita_version(void) {
    return zita_convolver_major_version();
}
