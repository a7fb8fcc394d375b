// Loads the state that a capture opens with.
#include "capture/replay/replay.h"

#include "capture/layout.h"

typedef struct state_loader {
    mixer_archive archive;
    const bell_replay *replay;
} state_loader;

static void *find(const bell_replay *replay, archive *store, uint64_t file_id, resource_kind kind) {
    replay_resource *resource = bell_replay_find(replay, (uint32_t)file_id, kind);
    return bell_archive_require(store, resource) ? bell_replay_memory(resource) : NULL;
}

static mix_bus *load_bus(mixer_archive *self, const char *name, mix_bus *bus) {
    (void)bus;
    const uint64_t id = bell_archive_count(self->store, name, 0, UINT32_MAX);
    return id ? find(((state_loader *)self)->replay, self->store, id, RESOURCE_BUS) : NULL;
}

bell_result bell_replay_load_state(bell_replay *replay, archive *store) {
    REPLAY_REQUIRE(replay->mix->frame == replay->info.first_frame, "a state comes after the start");
    state_loader loader = {{store, load_bus}, replay};
    bell_mixer_archive(&loader.archive, replay->mix);
    while (bell_archive_has(store, "resource")) {
        bell_archive_enter(store, "resource");
        const resource_kind kind =
            bell_archive_choice(store, "kind", RESOURCE_SAMPLES, bell_resource_kind_name);
        void *memory = find(replay, store, bell_archive_count(store, "id", 0, UINT32_MAX), kind);
        if (memory)
            bell_resource_archive(store, kind, memory);
        bell_archive_leave(store);
    }
    replay->info.lacks_tails |= store->omitted_count > 0;
    return BELL_OK;
}
