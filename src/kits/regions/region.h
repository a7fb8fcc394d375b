// The state of the region kit.
#ifndef BELL_KITS_REGIONS_REGION_H
#define BELL_KITS_REGIONS_REGION_H

#include "kits/common/id_list.h"
#include "kits/common/name_map.h"
#include "kits/regions/shape.h"

#include <bellcote/event.h>

/// A bus by name, and the handle that the name last stood for.
typedef struct named_bus {
    const char *name; ///< NULL for none.
    bell_bus handle;
} named_bus;

typedef struct region {
    region_volume volume;
    bool is_enabled, is_nested;
    bool has_routed; ///< Voices may be on its bus.
    int32_t priority;
    named_bus bus, from;
    bell_snapshot overlay; ///< Null if it has no values.
    float listener_weight;
    char name[]; ///< Followed by the names of its buses.
} region;

enum {
    LANES = 16
};

/// Regions with their bounds side by side, so that a point is tried against all of them at once.
typedef struct region_group {
    float low[3][LANES], high[3][LANES];
    region *members[LANES];
} region_group;

/// A region around a point.
typedef struct region_hit {
    region *region;
    float weight; ///< Its own, until it is given its share.
    float share;
} region_hit;

/// The routes that the kit last gave a voice. If it has others, they are the game's.
typedef struct routed_voice {
    bell_voice voice;
    size_t count;
    bell_route routes[BELL_MAX_ROUTES];
} routed_voice;

typedef struct region_kit {
    name_map regions;
    id_list routed;
    uint32_t next_routed; ///< Where the round of virtual voices goes on.
    double last_time;
    float glide_seconds;

    // Room to work in. The first two can hold every region.
    region_group *groups;
    region_hit *hits;
    BELL_ARRAY(bell_voice) voices;
    size_t region_capacity, group_count;
} region_kit;

/// Handles BELL_EVENT_UPDATE: weighs the overlays at the listener.
void bell_regions_follow_listener(bell_engine *engine, const bell_event *event, void *user);

/// Handles BELL_EVENT_RANKED: routes the real voices, and a few virtual ones that have been routed before.
void bell_regions_follow_voices(bell_engine *engine, const bell_event *event, void *user);

/// Routes afresh every voice that has the kit's routes. It cannot fail.
void bell_regions_reroute(bell_engine *engine, region_kit *kit);

#endif
