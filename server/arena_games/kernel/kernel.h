// A kernel is a game's rules again, in C11. The Python rules are the definition, and each function
// here does what its namesake on `Game` does. A program holds one game's kernel.
//
// Call `arena_set_up` once, before anything else and before any other thread uses the kernel. After
// that nothing global changes, and nothing but an `ArenaBytes` allocates.
//
// A game keeps its own struct in the bytes of an `ArenaState`. So where the compiler sees several
// files at once, as in link-time optimisation, give it -fno-strict-aliasing for all of them.
#ifndef ARENA_KERNEL_H
#define ARENA_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ARENA_CHANCE = -1, ARENA_OVER = -2 };
enum { ARENA_MOST_PLAYERS = 8, ARENA_TEXT_SIZE = 64 };

// A whole position with its options, but without its history. It holds no pointer, so copy it
// freely. Only the game looks inside.
typedef struct {
    uint64_t alignment;
    unsigned char bytes[504];
} ArenaState;

// A seat's move or chance's, in a code of the game's own. Equal actions have equal codes.
typedef uint64_t ArenaAction;

// By seat. Rank 1 is first, and ties share a rank.
typedef struct {
    int32_t ranks[ARENA_MOST_PLAYERS];
    int32_t scores[ARENA_MOST_PLAYERS];
} ArenaResult;

// A source of luck. A bot makes one as `{seed, NULL}`; only the referee's is keyed.
typedef struct {
    uint64_t seed;
    struct ArenaKeyedLuck *keyed;
} ArenaLuck;

// A growing buffer and a reader of a message, which wire.h defines.
typedef struct ArenaBytes ArenaBytes;
typedef struct WireReader WireReader;

// ---- For bots. These check their arguments. ----

// Reads a serialised `Decision`, or returns false. What its seat cannot see is filled in anyhow:
// `arena_sample_state` makes a fair guess of it.
bool arena_read_decision(ArenaState *state, const uint8_t *data, size_t size);

// Plays the legal action at this place and any chance that follows, or returns false.
bool arena_play(ArenaState *state, uint32_t index, ArenaLuck *luck);

// Plays to the end at random.
void arena_play_out(ArenaState *state, ArenaLuck *luck);

// Sums over playouts, for one seat. Divide by the playouts and by `players - 1` for the mean reward
// (from -1 to 1) and for the mean lead over another seat's score.
typedef struct {
    int64_t reward;
    int64_t lead;
} ArenaTotals;

// Adds a finished match to each seat's totals.
void arena_add_result(const ArenaState *state, ArenaTotals *by_seat);

// Makes so many guesses at what the seat to move cannot see, and in each plays out every one of the
// `count` indices, with the same luck. Adds that seat's outcomes to `totals`, which has an item for
// each index. NULL for `indices` means 0, 1, 2 and so on. Returns false if an index is not legal.
bool arena_playouts(const ArenaState *state, const uint32_t *indices, uint32_t count,
                    uint32_t playouts, ArenaLuck *luck, ArenaTotals *totals);

// ---- What a game defines. These trust their arguments, apart from bytes. ----

void arena_set_up(void);
int arena_players(const ArenaState *state);
// The seat to move, ARENA_CHANCE or ARENA_OVER.
int arena_actor(const ArenaState *state);
// The number of legal actions, which is 0 unless a seat is to move.
uint32_t arena_action_count(const ArenaState *state);
ArenaAction arena_legal_action(const ArenaState *state, uint32_t index);
// Texts end in a zero byte, and need no escape in JSON.
void arena_chance_place(const ArenaState *state, char text[ARENA_TEXT_SIZE]);
void arena_action_text(ArenaAction action, char text[ARENA_TEXT_SIZE]);
// Both of these ask `luck` for the same numbers as the Python does, in the same order.
ArenaAction arena_sample_chance(const ArenaState *state, ArenaLuck *luck);
// Draws anew all that the seat cannot see, while some seat is to move.
void arena_sample_state(ArenaState *state, int seat, ArenaLuck *luck);
void arena_apply(ArenaState *state, ArenaAction action);
void arena_result(const ArenaState *state, ArenaResult *result);

// The start of a match with the table size and options of this `Observation`, or false.
bool arena_start(ArenaState *state, const uint8_t *observation, size_t size);
// A state that gives the `Observation` of a seat that is to move, or false if there is none.
bool arena_decode_observation(ArenaState *state, const WireReader *observation);
// Appends what an action that is about to be applied adds to the public history.
void arena_encode_events(const ArenaState *state, ArenaAction action, ArenaBytes *history);
// Both append the fields of a message, byte for byte as the game's codec writes them.
void arena_encode_observation(const ArenaState *state, int seat, const ArenaBytes *history,
                              ArenaBytes *out);
void arena_encode_action(ArenaAction action, ArenaBytes *out);

// The training arrays of the game's `Encoding`. A game without one returns 0 for both sizes.
uint32_t arena_observation_size(const ArenaState *state);
uint32_t arena_action_space_size(const ArenaState *state);
// Fills an array that is all zeros.
void arena_observation_values(const ArenaState *state, int seat, float *values);
uint32_t arena_action_number(const ArenaState *state, ArenaAction action);

// ---- What a game may call. ----

uint32_t arena_keyed_randrange(struct ArenaKeyedLuck *luck, uint32_t stop);

// The next number of SplitMix64.
static inline uint64_t arena_next_seed(ArenaLuck *luck) {
    uint64_t mixed = luck->seed += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    return mixed ^ mixed >> 31;
}

// A number from 0 to `stop - 1`.
static inline uint32_t arena_randrange(ArenaLuck *luck, uint32_t stop) {
    if (luck->keyed) {
        return arena_keyed_randrange(luck->keyed, stop);
    }
    return (uint32_t)((arena_next_seed(luck) >> 32) * stop >> 32);
}

// Ranks for standings, the greatest first and ties shared.
void arena_rank_by(const int32_t *standings, int players, int32_t *ranks);

// Both write at `text`, add a zero byte, and return where that is.
char *arena_write_text(char *text, const char *words);
char *arena_write_number(char *text, uint32_t number);

#ifdef __cplusplus
}
#endif

#endif
