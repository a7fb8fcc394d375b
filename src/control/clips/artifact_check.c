// Checks a pack's artifact. It is apart from load_file.c, so that a game with no packs links no hash.
#include "asset/pack/checked_source.h"
#include "base/error.h"
#include "control/clips/load_file.h"

bell_result bell_artifact_check(const clip_origin *origin, bell_error *error) {
    source_watch watch = {0};
    byte_source *source;
    BELL_TRY(origin->open(origin, SOURCE_FOR_LOADING, &watch, &source, error));
    const bell_result result = bell_source_check_all(source, origin->layout, error);
    source->close(source);
    return result;
}
