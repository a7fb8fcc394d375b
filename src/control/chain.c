// Effects, and the ordered chains that hold them on buses and voices.
#include "control/engine.h"

void bell_chain_free(bell_engine *engine, chain_record *chain) {
    (void)engine, (void)chain;
}

void bell_chains_advance(bell_engine *engine) {
    (void)engine;
}

size_t bell_chains_packet_bytes(const bell_engine *engine) {
    (void)engine;
    return 0;
}

void bell_chains_write(bell_engine *engine, wire_packet *packet) {
    (void)engine, (void)packet;
}

void bell_chains_destroy(bell_engine *engine) {
    (void)engine;
}
