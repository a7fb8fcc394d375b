// Makes a mix overflow, which no clip can do by itself.
#ifndef TEST_SUPPORT_OVERFLOW_H
#define TEST_SUPPORT_OVERFLOW_H

#include "support/test.h"

#include <bellcote/bellcote.h>

/// A bus under `parent` whose gains carry a sample of BELL_MAX_SAMPLE past the largest float.
static inline bell_bus overflowing_bus(bell_engine *engine, bell_bus parent) {
    for (char name[] = "loud a"; name[5] < 'a' + 11; name[5]++) {
        assert_ok(bell_bus_create(engine, name, parent, &parent));
        assert_ok(bell_bus_set_volume(engine, parent, BELL_MAX_GAIN, 0));
    }
    return parent;
}

#endif
