// One scene over the public API, which native code and WebAssembly both play.
#ifndef TEST_WASM_SCENE_H
#define TEST_WASM_SCENE_H

#include <bellcote/bellcote.h>

typedef struct scene scene;

/// Opens a stereo engine at 48 kHz, or returns NULL.
scene *scene_open(bell_output output, bell_isa isa);

/// Its engine.
bell_engine *scene_engine(const scene *self);

/// Does one game frame and updates. Returns how many frames to mix before the next, 0 once the scene is over,
/// or minus the line in scene.c where something went wrong.
int scene_tick(scene *self);

/// Closes the engine.
void scene_close(scene *self);

#endif
