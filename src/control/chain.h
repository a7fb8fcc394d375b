// Effects, and the ordered chains that hold them on buses and voices.
#ifndef BELL_CONTROL_CHAIN_H
#define BELL_CONTROL_CHAIN_H

#include "wire/packet.h"

/// The chain on one bus or voice.
typedef struct chain_record chain_record;

/// All zero is an empty store.
typedef struct effect_store {
    uint32_t count;
} effect_store;

/// Frees a chain and its effects, along with its owner: the next packet must end render's use of it.
/// NULL is allowed.
void bell_chain_free(bell_engine *engine, chain_record *chain);

/// Does what time has made due. Called on every update.
void bell_chains_advance(bell_engine *engine);

/// At least the room that bell_chains_write needs.
size_t bell_chains_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_chains_write(bell_engine *engine, wire_packet *packet);

/// Frees the store, after the voices and buses have freed their chains.
void bell_chains_destroy(bell_engine *engine);

#endif
