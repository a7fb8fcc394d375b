// zita-convolver behind a C interface: stereo, non-uniform partitions, vector mode, no latency.
#ifndef BENCH_ZITA_PEER_H
#define BENCH_ZITA_PEER_H

#include <bellcote/base.h>

typedef struct zita_peer zita_peer;

/// Takes an interleaved stereo response and starts the threads. Returns NULL if the library refuses.
BELL_LINKAGE zita_peer *zita_open(const float *response, uint32_t frame_count, uint32_t block_frames);

/// Convolves one block of interleaved frames, waiting for the threads if they are behind.
BELL_LINKAGE void zita_process(zita_peer *peer, const float *input, float *output);

/// Stops the threads and frees everything.
BELL_LINKAGE void zita_close(zita_peer *peer);

/// The library's major version.
BELL_LINKAGE int zita_version(void);

#endif
