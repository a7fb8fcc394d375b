// Render's side of the sources that arrive while they play: streamed windows and pushed rings.
#ifndef BELL_RENDER_FEED_H
#define BELL_RENDER_FEED_H

#include "render/clip_reader.h"

/// Where a run's first frame is. It shortens the run to one window, or to the ring's end.
frame_place bell_feed_locate(const clip_reader *clip, path_run *run);

/// Lets a stream that is starting read its head, if it has one.
void bell_feed_find_head(const mixer *mix, const clip_reader *clip);

/// How many output frames, up to `limit`, can be made from the cursor on with what has arrived.
uint32_t bell_feed_ready_frames(const clip_reader *clip, const cursor *at, const resampling *how,
                                uint32_t limit);

/// Whether enough has arrived to start, or to go on after starving, and then make `frame_count` frames.
bool bell_feed_is_primed(const clip_reader *clip, const cursor *at, const resampling *how,
                         uint32_t frame_count);

/// Asks for the windows on the path ahead of `current`, keeps those that `fading` cursors are in, and cancels
/// other requests. With a NULL `current` it asks for nothing. Then it takes note of what has arrived.
void bell_feed_request(const clip_reader *clip, const cursor *current, const cursor *fading,
                       uint32_t fading_count, const resampling *how);

/// Lets a stream that has failed try again, without the requests that it had.
void bell_feed_retry(const clip_reader *clip);

/// Takes note of what the game has pushed.
void bell_feed_receive(clip_reader *clip);

/// Tells the game how far `current` has played of what it pushed.
void bell_feed_acknowledge(const clip_reader *clip, const cursor *current);

#endif
