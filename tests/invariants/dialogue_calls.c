// The random game's calls on dialogue, markers and clips that load on demand.
#include "invariants/game.h"

bell_result call_dialogue(random_game *game, call *it) {
    static const char *const languages[] = {NULL, NULL, "en", "fr", "../en"};
    const char *language = ONE_OF(game, languages), *path = any_file(game)->path;
    bell_timed_marker markers[MAX_ITEMS];
    for (int i = 0; i < MAX_ITEMS; i++)
        markers[i] = (bell_timed_marker){.seconds = any_number(game, 0, 0.05f), .label = "marker"};
    bell_dialogue_options dialogue = bell_dialogue_defaults();
    dialogue.fallback = language;
    dialogue.gap_seconds = it->seconds;
    SOMETIMES(3, dialogue.bus, any_bus_name(game));
    bell_line_options line = bell_line_defaults();
    line.language = language;
    line.file = it->flag ? path : NULL;
    line.sound = it->flag ? NULL : it->other_name;
    line.markers = markers;
    line.marker_count = it->flag ? it->count : 0;
    SOMETIMES(3, line.text, "Hello");
    bell_say_options say = bell_say_defaults();
    say.priority = (int32_t)it->count;
    say.interrupt = it->flag;
    SOMETIMES(3, say.queue, it->other_name);
    SOMETIMES(3, say.bus, it->bus);
    SOMETIMES(3, say.expiry_seconds, it->seconds);
    bell_clip_options clip = bell_clip_defaults();
    clip.on_demand = true;
    clip.stream = it->flag;
    SOMETIMES(2, clip.name, it->name);
    bell_queue_info queue = {.size = sizeof queue};
    (void)bell_dialogue_get_info(game->engine, NULL, &queue);
    for (;;) {
        OFFER(4, bell_clip_set_markers, it->clip, markers, it->count);
        OFFER(2, bell_clip_load, path, &clip, &it->new_clip);
        OFFER(1, bell_clip_open, it->clip);
        OFFER(1, bell_dialogue_declare, &dialogue);
        OFFER(1, bell_set_language, language);
        OFFER(1, bell_set_subtitle_language, language);
        OFFER(5, bell_line_declare, it->name, &line);
        OFFER(1, bell_line_remove, it->name, language);
        OFFER(8, bell_say, it->name, &say, NULL);
        OFFER(1, bell_speech_set_position, queue.speech, it->position);
        OFFER(1, bell_speech_stop, queue.speech);
        OFFER(1, bell_dialogue_stop, it->flag ? it->name : NULL);
    }
}
