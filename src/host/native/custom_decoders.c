// Adds the game's own decoders to an engine.
#include "asset/codecs/custom.h"
#include "host/host.h"

bell_result bell_add_decoder(bell_engine *engine, const bell_custom_decoder *decoder) {
    BELL_REQUIRE_ENGINE(engine);
    custom_format *first = engine->custom_formats;
    BELL_TRY(bell_custom_formats_add(&first, decoder, &engine->allocator, &engine->error));
    engine->custom_formats = first;
    // The game may free what its decoder uses as soon as the engine has closed.
    engine->host->may_outlive_game = false;
    return BELL_OK;
}
