// Loads the state that a capture opens with.
#include "capture/replay/replay.h"

typedef struct state_loader {
    mixer_archive archive;
    const bell_replay *replay;
} state_loader;

static void *find(const bell_replay *replay, archive *store, uint32_t file_id, resource_kind kind) {
    replay_resource *resource = bell_replay_find(replay, file_id, kind);
    return bell_archive_require(store, resource) ? bell_replay_memory(resource) : NULL;
}

static mix_bus *load_bus(mixer_archive *self, mix_bus *bus) {
    (void)bus;
    const uint32_t id = bell_archive_count(&self->store, 0, UINT32_MAX);
    return id ? find(((state_loader *)self)->replay, &self->store, id, RESOURCE_BUS) : NULL;
}

bell_result bell_replay_load_state(bell_replay *replay, replay_payload payload) {
    REPLAY_REQUIRE(replay->mix->frame == replay->info.first_frame, "a state comes after the start");
    state_loader loader = {.archive = {.store = {.next = (char *)payload.bytes,
                                                 .left_bytes = (size_t)payload.byte_count,
                                                 .is_loading = true},
                                       .archive_bus = load_bus},
                           .replay = replay};
    archive *store = &loader.archive.store;
    bell_mixer_archive(&loader.archive, replay->mix);
    while (store->left_bytes && !store->has_failed) {
        const uint32_t id = bell_archive_count(store, 0, UINT32_MAX);
        const resource_kind kind = bell_archive_count(store, 0, RESOURCE_BUS_OUTPUT);
        void *memory = find(replay, store, id, kind);
        if (memory)
            bell_resource_archive(store, kind, memory);
    }
    REPLAY_REQUIRE(!store->has_failed, "the mixer's state is out of range, or does not fit its blocks");
    replay->info.lacks_tails |= store->omitted_count > 0;
    return BELL_OK;
}
