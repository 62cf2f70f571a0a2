#include "keyed_luck.h"

#include <string.h>

enum { BLOCK_BYTES = 128, SPARE_LIMBS = 2 };

// The constants of BLAKE2b, which RFC 7693 specifies.
static const uint64_t FIRST_CHAIN[8] = {
    0x6A09E667F3BCC908u, 0xBB67AE8584CAA73Bu, 0x3C6EF372FE94F82Bu, 0xA54FF53A5F1D36F1u,
    0x510E527FADE682D1u, 0x9B05688C2B3E6C1Fu, 0x1F83D9ABFB41BD6Bu, 0x5BE0CD19137E2179u,
};
static const uint8_t WORD_ORDERS[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
};

static inline uint64_t rotated(uint64_t word, int bits) {
    return word >> bits | word << (64 - bits);
}

static inline void mix(uint64_t *work, int a, int b, int c, int d, const uint64_t *words,
                       const uint8_t *order) {
    work[a] += work[b] + words[order[0]];
    work[d] = rotated(work[d] ^ work[a], 32);
    work[c] += work[d];
    work[b] = rotated(work[b] ^ work[c], 24);
    work[a] += work[b] + words[order[1]];
    work[d] = rotated(work[d] ^ work[a], 16);
    work[c] += work[d];
    work[b] = rotated(work[b] ^ work[c], 63);
}

// Takes in one block, which zeros fill up.
static void compress(LuckKey *hash, const uint8_t *data, size_t size, bool is_last) {
    uint64_t words[16] = {0}, work[16];
    for (size_t place = 0; place < size; place++) {
        words[place / 8] |= (uint64_t)data[place] << place % 8 * 8;
    }
    hash->bytes_hashed += is_last ? size : BLOCK_BYTES;
    memcpy(work, hash->chain, sizeof hash->chain);
    memcpy(work + 8, FIRST_CHAIN, sizeof FIRST_CHAIN);
    work[12] ^= hash->bytes_hashed;
    work[14] ^= is_last ? UINT64_MAX : 0;
    for (int round = 0; round < 12; round++) {
        const uint8_t *order = WORD_ORDERS[round % 10];
        mix(work, 0, 4, 8, 12, words, order);
        mix(work, 1, 5, 9, 13, words, order + 2);
        mix(work, 2, 6, 10, 14, words, order + 4);
        mix(work, 3, 7, 11, 15, words, order + 6);
        mix(work, 0, 5, 10, 15, words, order + 8);
        mix(work, 1, 6, 11, 12, words, order + 10);
        mix(work, 2, 7, 8, 13, words, order + 12);
        mix(work, 3, 4, 9, 14, words, order + 14);
    }
    for (int place = 0; place < 8; place++) {
        hash->chain[place] ^= work[place] ^ work[place + 8];
    }
}

void luck_set_key(LuckKey *key, const uint8_t *secret, size_t size) {
    memcpy(key->chain, FIRST_CHAIN, sizeof FIRST_CHAIN);
    key->chain[0] ^= 0x01010000u | size << 8 | DIGEST_BYTES;
    key->bytes_hashed = 0;
    if (size) {
        compress(key, secret, size, false);
    }
}

static void fill_pool(KeyedLuck *luck, const uint8_t *message, size_t size) {
    LuckKey hash = *luck->key;
    compress(&hash, message, size, true);
    for (int place = 0; place < DIGEST_BYTES; place++) {
        luck->digest[place] = (uint8_t)(hash.chain[place / 8] >> place % 8 * 8);
    }
    for (int limb = 0; limb < DIGEST_LIMBS; limb++) {
        const uint8_t *bytes = luck->digest + DIGEST_BYTES - 4 * (limb + 1);
        luck->pool.limbs[limb] = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 |
                                 (uint32_t)bytes[2] << 8 | bytes[3];
    }
    luck->pool.size = DIGEST_LIMBS;
    luck->range = (LongNumber){.limbs[DIGEST_LIMBS] = 1, .size = DIGEST_LIMBS + 1};
}

void luck_set_label(KeyedLuck *luck, const LuckKey *key, const char *label) {
    luck->key = key;
    fill_pool(luck, (const uint8_t *)label, strlen(label));
}

// Divides in place, and returns the remainder.
static uint32_t divide(LongNumber *number, uint32_t divisor) {
    uint64_t rest = 0;
    for (int limb = number->size - 1; limb >= 0; limb--) {
        rest = rest << 32 | number->limbs[limb];
        number->limbs[limb] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    while (number->size && !number->limbs[number->size - 1]) {
        number->size--;
    }
    return (uint32_t)rest;
}

uint32_t arena_keyed_randrange(KeyedLuck *luck, uint32_t stop) {
    // The spare limbs keep the bias of the remainder under 2**-64.
    if (luck->range.size <= SPARE_LIMBS + 1 && luck->range.limbs[SPARE_LIMBS] < stop) {
        fill_pool(luck, luck->digest, DIGEST_BYTES);
    }
    divide(&luck->range, stop);
    return divide(&luck->pool, stop);
}
