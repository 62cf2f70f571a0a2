// The Three Little Pigs' pieces and position, as in pieces.py, actions.py and rules.py.
#ifndef THREE_LITTLE_PIGS_RULES_H
#define THREE_LITTLE_PIGS_RULES_H

#include "kernel.h"

// These are in the order of the schema's enums, which count from 1. A part is also a die's face.
enum { STRAW, WOOD, BRICK, MATERIALS };
enum { DOOR, WINDOW, ROOF, PARTS, WOLF = PARTS, FACES };
typedef enum {
    PHASE_SHUFFLE,
    PHASE_ROLL,
    PHASE_REROLL,
    PHASE_BUILD,
    PHASE_BLOW,
    PHASE_SPIN,
    PHASE_OVER
} Phase;

enum { PILES = MATERIALS * PARTS, PILE_SIZE = 4, DICE = 5, BLACK_DICE = 3, ALL_DICE = 31 };
enum { REROLLS = 2, WOLVES_TO_BLOW = 2, MOST_PLAYERS = 5, MOST_TURNS = 5000 };
// Every door and every window may stand alone, or all the windows between a door and a roof.
enum { MOST_HOUSES = 2 * MATERIALS * PILE_SIZE, MOST_HEIGHT = MATERIALS * PILE_SIZE + 2 };

// The dice that a tile costs, which are also the points that it scores.
static inline int cost_of(int material) {
    return material + 2;
}

static inline int pile_number(int material, int part) {
    return material * PARTS + part;
}

// Five faces in two bits each, the first die lowest.
typedef uint16_t Dice;

static inline int face_of(uint32_t dice, int die) {
    return dice >> 2 * die & 3;
}

int count_faces(Dice dice, int face);
// The place of a set of dice among the legal actions when all five are free.
uint8_t reroll_number(uint8_t set);

// An ArenaAction is a kind in its lowest byte, and above that:
typedef enum {
    REROLL, // a bit for each die to roll again
    STOP,
    BUILD, // the pile's number, and in the next byte the house's place or NEW_HOUSE
    DONE,
    BLOW,    // the owner, and in the next byte the house's place
    ROLL,    // the Dice
    SPIN,    // the material
    SHUFFLE, // each pile's stack, in four bits
} Kind;
enum { NEW_HOUSE = 255 };

static inline ArenaAction make_action(Kind kind, uint64_t first, uint64_t second) {
    return (ArenaAction)kind | first << 8 | second << 16;
}

static inline Kind kind_of(ArenaAction action) {
    return (Kind)(action & 255);
}

static inline uint8_t first_of(ArenaAction action) {
    return (uint8_t)(action >> 8);
}

static inline uint8_t second_of(ArenaAction action) {
    return (uint8_t)(action >> 16);
}

static inline Dice faces_of(ArenaAction roll) {
    return (Dice)(roll >> 8);
}

static inline uint8_t stack_of(ArenaAction shuffle, int pile) {
    return shuffle >> (8 + 4 * pile) & 15;
}

// A material, a part and a flower pot, in two bits each.
typedef uint8_t Tile;

static inline Tile make_tile(int material, int part, bool has_pot) {
    return (Tile)(material | part << 2 | has_pot << 4);
}

static inline int material_of(Tile tile) {
    return tile & 3;
}

static inline int part_of(Tile tile) {
    return tile >> 2 & 3;
}

static inline bool has_pot(Tile tile) {
    return tile >> 4;
}

typedef struct {
    uint8_t height;
    // From the ground up.
    Tile tiles[MOST_HEIGHT];
} House;

static inline bool is_finished(const House *house) {
    return part_of(house->tiles[house->height - 1]) == ROOF;
}

typedef struct {
    uint8_t tiles_left;
    // The only secret: a bit for each tile with a flower pot, the top tile highest.
    uint8_t stack;
} Pile;

static inline int count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
}

static inline bool top_has_pot(Pile pile) {
    return pile.tiles_left && pile.stack >> (pile.tiles_left - 1);
}

typedef struct {
    bool advanced;
    uint8_t pots[PILES], piles_to_end;
    uint16_t max_turns;
} Options;

typedef struct {
    // In the order won.
    uint8_t materials[MATERIALS], count;
} Rewards;

typedef struct {
    Options options;
    uint8_t players, active_seat, phase, rerolls_left, unspent[PARTS], empty_piles;
    uint16_t turns_played, action_count;
    // A bit for each pile that has tiles left.
    uint16_t stocked_piles;
    Dice dice;
    // The reroll or blow whose outcome chance has yet to decide. A first roll rerolls all five.
    uint32_t pending;
    Pile piles[PILES];
    Rewards rewards[MOST_PLAYERS];
    // A seat's houses are those from its `first_house` up to the next seat's, the oldest first.
    uint8_t first_house[MOST_PLAYERS + 1];
    House houses[MOST_HOUSES];
} State;

_Static_assert(sizeof(State) <= sizeof(((ArenaState *)0)->bytes), "the state must fit");

static inline State *state_in(ArenaState *state) {
    return (State *)state->bytes;
}

static inline const State *state_of(const ArenaState *state) {
    return (const State *)state->bytes;
}

static inline int house_count(const State *state, int seat) {
    return state->first_house[seat + 1] - state->first_house[seat];
}

static inline const House *house_of(const State *state, int seat, int place) {
    return &state->houses[state->first_house[seat] + place];
}

// Whether dice lie on the table. They do not before a turn's first roll.
static inline bool shows_dice(const State *state) {
    return state->phase == PHASE_ROLL ? state->rerolls_left < REROLLS
                                      : state->phase != PHASE_SHUFFLE && state->phase != PHASE_OVER;
}

// The number of legal actions in the state's phase, worked out afresh.
uint16_t count_actions(const State *state);
// Each seat's score if the match ended now, and its number of finished houses.
void score_players(const State *state, int32_t *scores, int32_t *finished);

#endif
