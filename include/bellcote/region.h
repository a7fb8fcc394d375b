// Regions: boxes and spheres that change how things sound inside them, with no game code.
//
// A region can do two things. With a `bus`, it routes the voices that are inside it through that bus, as into
// a cave's reverb. With `values`, it changes the mix while the listener is inside it. Those values blend in
// over the game's own and the dials', and beneath every snapshot: <bellcote/snapshot.h> gives the order.
//
// A region's weight at a point is the depth inside it over its blend distance, from 0 to 1. Of the regions
// around a point, those of the highest priority count, and share in proportion if their weights sum to more
// than 1. That choice is made for each voice among the regions that have a bus, and separately for the
// listener among those that have values.
//
// What the weights leave over goes to the voice's own bus, or to the mix beneath. So at the edge of a room of
// higher priority within a cave, where the room's weight is low, a sound has neither one's reverb. Make the
// room `nested`, and it blends into the cave instead.
//
// # Which voices are routed
//
// - Those that have a position. A `local` play has none, so give the player's own sounds a send in `values`.
// - A new voice is routed from its first sample. After that, weights glide for as long as the last update
//   took, from 10 to 50 ms.
// - A voice that the game has given routes with bell_voice_set_routes is left alone until they are cleared.
//   One route of weight 0 keeps a voice out of all regions.
// - A routed share still obeys the trim, ducks, mute and volume of the voice's own bus, and the player's
//   sliders above that bus. Side chains hear it there too: see bell_voice_set_routes.
// - A voice has at most BELL_MAX_ROUTES routes. Where more buses meet, the lightest are left out.
// - A voice is first routed when it becomes real. Of those that have gone virtual since, 32 are looked at
// again in each update.
//
// An update weighs only the listener, the real voices and those few virtual ones, so a crowd of virtual
// voices adds nothing to the cost. If memory runs out for a region inside an update, its work is put off to
// the next one, with no error.
//
// Threads: call these on the game's thread, unless a function says otherwise.
#ifndef BELLCOTE_REGION_H
#define BELLCOTE_REGION_H

#include <bellcote/snapshot.h>

/// The most regions.
#define BELL_MAX_REGIONS 65536

/// A region's shape, before its transform.
typedef enum bell_region_shape {
    BELL_REGION_BOX = 0,
    /// Stretched, it blends over the blend distance along its shortest axis, and over proportionally more
    /// along the others.
    BELL_REGION_SPHERE = 1,
} bell_region_shape;

/// A region. Strings and arrays are copied. What they name must exist. If it is removed later, that part of
/// the region does nothing until another has that name.
typedef struct bell_region_options {
    uint32_t size;
    bell_region_shape shape; ///< It is centred on the transform's origin.
    /// A voice in the world sends the region's weight of its sound here, and the rest to its own bus. One
    /// that the game has given routes is left alone. The bus cannot be removed while a voice is routed to it.
    const char *bus;
    const char *from;                  ///< Only voices whose own bus is this one or under it. NULL for all.
    const bell_snapshot_value *values; ///< Blended in by the weight at the listener, beneath every snapshot.
    /// 16 numbers, column-major, from the region to the world, or NULL for the identity. It may scale, shear
    /// and mirror. One that is flat, row-major or not finite is refused.
    const float *transform;
    uint32_t value_count;
    int32_t priority;     ///< Where regions overlap, the highest counts.
    bell_vec3 half_size;  ///< Of a box, before the transform.
    float radius;         ///< Of a sphere, before the transform.
    float blend_distance; ///< In world units, inward from the surface. 0 is a hard edge.
    bell_bool nested;     ///< What its weight leaves over goes to regions of lower priority.
    bell_bool enabled;    ///< When off, it does nothing.
    uint32_t reserved;    ///< Must be 0.
} bell_region_options;

/// One item of bell_regions_declare.
typedef struct bell_region_declaration {
    const char *name;
    const bell_region_options *options; ///< NULL removes the region, if there is one.
} bell_region_declaration;

/// A region's state.
typedef struct bell_region_info {
    uint32_t size;
    bell_bool enabled;
    float listener_weight; ///< How far its values were blended in at the last update.
} bell_region_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_region_defaults.
BELL_API void bell_region_options_init(bell_region_options *options, size_t size);

/// The default options.
static inline bell_region_options bell_region_defaults(void) {
    bell_region_options options;
    bell_region_options_init(&options, sizeof options);
    return options;
}

/// Checks all that needs no engine: the shape, the transform and the numbers. Any thread may call it.
BELL_API bell_result bell_region_check(const bell_region_options *options, bell_error *error);

/// Declares a region, in place of any of the same name. Its values take over the old one's weight, so the
/// sound does not dip. There can be BELL_MAX_REGIONS, and one more fails with BELL_ERROR_LIMIT.
BELL_API bell_result bell_region_declare(bell_engine *engine, const char *name,
                                         const bell_region_options *options);

/// Declares, replaces and removes regions, all or none. Each name may appear once.
BELL_API bell_result bell_regions_declare(bell_engine *engine, const bell_region_declaration *declarations,
                                          size_t count);

/// Removes a region. Its values blend out over BELL_SMOOTH. If no other region has its bus, voices leave that
/// at once, so it can be removed next.
BELL_API bell_result bell_region_remove(bell_engine *engine, const char *name);

/// Moves a region. It allocates nothing, and is cheap enough for every frame.
BELL_API bell_result bell_region_set_transform(bell_engine *engine, const char *name,
                                               const float transform[16]);

/// Turns a region on or off.
BELL_API bell_result bell_region_set_enabled(bell_engine *engine, const char *name, bool enabled);

/// Gives a region's own weight at a point, whatever other regions lie there and whether or not it is on.
BELL_API bell_result bell_region_get_weight(bell_engine *engine, const char *name, bell_vec3 position,
                                            float *weight);

/// Whether a region has this name. It leaves bell_last_error alone.
BELL_API bool bell_region_exists(const bell_engine *engine, const char *name);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_region_get_info(bell_engine *engine, const char *name, bell_region_info *info);

/// Writes up to `capacity` names in sorted order, and returns how many regions there are. A name lasts until
/// its region is replaced or removed.
BELL_API size_t bell_list_regions(const bell_engine *engine, const char **names, size_t capacity);

#endif
