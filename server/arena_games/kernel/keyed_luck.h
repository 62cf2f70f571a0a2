// `KeyedLuck` of chance.py: the digits of a keyed BLAKE2b hash, in whatever bases are asked for.
#ifndef ARENA_KEYED_LUCK_H
#define ARENA_KEYED_LUCK_H

#include "kernel.h"

enum { KEY_MOST_BYTES = 64, DIGEST_BYTES = 64, DIGEST_LIMBS = DIGEST_BYTES / 4 };

// The hash's state once it has taken in a key, which all of a match's labels share.
typedef struct {
    uint64_t chain[8];
    uint64_t bytes_hashed;
} LuckKey;

// A whole number up to 2**512, with its lowest limb first and no leading zeros.
typedef struct {
    uint32_t limbs[DIGEST_LIMBS + 1];
    int size;
} LongNumber;

typedef struct ArenaKeyedLuck {
    const LuckKey *key;
    uint8_t digest[DIGEST_BYTES];
    LongNumber pool, range;
} KeyedLuck;

void luck_set_key(LuckKey *key, const uint8_t *secret, size_t size);
// The label has from 1 to 128 bytes.
void luck_set_label(KeyedLuck *luck, const LuckKey *key, const char *label);

#endif
