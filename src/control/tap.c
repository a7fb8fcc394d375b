// Taps on voices and buses.
#include "control/engine.h"

void bell_tap_group_free(bell_engine *engine, tap_group *group) {
    (void)engine, (void)group;
}

void bell_taps_receive(bell_engine *engine, const wire_report *report) {
    (void)engine, (void)report;
}

size_t bell_taps_packet_bytes(const bell_engine *engine) {
    (void)engine;
    return 0;
}

void bell_taps_write(bell_engine *engine, wire_packet *packet) {
    (void)engine, (void)packet;
}

size_t bell_taps_report_bytes(const bell_engine *engine) {
    (void)engine;
    return 0;
}

void bell_taps_destroy(bell_engine *engine) {
    (void)engine;
}
