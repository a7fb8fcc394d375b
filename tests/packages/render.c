// Writes a scene's stereo samples to standard output, and fails unless NaN is refused: render SCENE
#include <bellcote/bellcote.h>
#include <math.h>
#include <stdio.h>

int main(int argc, char **argv) {
    bell_scene *scene;
    if (argc != 2 || bell_scene_open(argv[1], NULL, &scene, NULL))
        return 2;
    bool failed = bell_update(bell_scene_get_engine(scene), NAN) != BELL_ERROR_ARGUMENT;
    float samples[2 * BELL_BLOCK_FRAMES];
    for (uint64_t frame = 0; !failed && frame < bell_scene_get_frame_count(scene); frame += BELL_BLOCK_FRAMES)
        failed = bell_scene_render(scene, samples, BELL_BLOCK_FRAMES, NULL) ||
                 fwrite(samples, sizeof samples, 1, stdout) != 1;
    bell_scene_close(scene);
    return failed;
}
