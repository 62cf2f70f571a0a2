// Hanamikoji's pieces and position, as in cards.py, actions.py and rules.py.
#ifndef HANAMIKOJI_RULES_H
#define HANAMIKOJI_RULES_H

#include "kernel.h"

enum { GEISHAS = 7, DECK_SIZE = 21, HAND_DEALT = 6, PILE_DEALT = 8, MOST_ROUNDS = 1000000 };
enum { NO_CARD = -1, NOBODY = -1, NO_OFFER = -1 };

// In the order of the schema's Kind, which counts from 1. Each of the first four spends one card
// more than its number.
typedef enum { SECRET, DISCARD, GIFT, COMPETE, TAKE, DEAL, REVEAL } Kind;
enum { ALL_ACTIONS = 1 << SECRET | 1 << DISCARD | 1 << GIFT | 1 << COMPETE };

static const uint8_t CHARM[GEISHAS] = {2, 2, 2, 3, 3, 4, 5};

// A number of cards for each geisha, in four bits each, so that sets of cards add and subtract.
typedef uint32_t Counts;
#define WHOLE_DECK ((Counts)0x5433222)

static inline Counts one_card(int geisha) {
    return (Counts)1 << 4 * geisha;
}

static inline int count_of(Counts cards, int geisha) {
    return cards >> 4 * geisha & 15;
}

// Lists the cards in ascending order, and returns how many they are.
int list_cards(Counts cards, uint8_t *listed);
int number_of_cards(Counts cards);

// A seat's action. Its ArenaAction is its place in ACTIONS, which is also its number in training.
typedef struct {
    Counts counts;
    uint8_t kind, size, cards[4];
    // For a gift or a competition, its answers.
    uint8_t take_count;
    uint16_t takes[3];
    // What it adds to its side's `spent`.
    uint16_t shown;
} Action;

extern Action ACTIONS[];
extern int ACTION_COUNT;

// The action's place in ACTIONS, or NO_OFFER.
int find_action(Kind kind, const uint8_t *cards, int size);

// Chance's ArenaAction is this bit and the shuffled deck, three bits a card, the first card lowest.
#define IS_DEAL ((ArenaAction)1 << 63)

// In a row of spent cards, a card that was shown is its geisha's number plus 1. These stand for the
// others.
enum { THE_SECRET = GEISHAS + 1, LOWER_DISCARD, HIGHER_DISCARD };
static const uint16_t FACE_DOWN[] = {THE_SECRET, LOWER_DISCARD << 4 | HIGHER_DISCARD};

typedef struct {
    // What both seats saw of the cards that it has spent this round: four bits each, the latest
    // lowest. Only the guess at its draws needs this.
    uint64_t spent;
    Counts hand, discards, placed;
    // The cards that it has drawn this round, three bits each, the first lowest.
    uint16_t drawn;
    uint8_t draws;
    int8_t secret;
    // A bit for each kind.
    uint8_t unused;
} Side;

typedef struct {
    int32_t actor;
    uint32_t round, max_rounds;
    Side sides[2];
    // Three bits a card, the top one lowest.
    uint32_t pile;
    uint8_t pile_size;
    int16_t offer;
    int8_t favour[GEISHAS];
} State;

_Static_assert(sizeof(State) <= sizeof(((ArenaState *)0)->bytes), "the state must fit");

static inline State *state_in(ArenaState *state) {
    return (State *)state->bytes;
}

static inline const State *state_of(const ArenaState *state) {
    return (const State *)state->bytes;
}

static inline void add_drawn(Side *side, int card) {
    side->drawn |= (uint16_t)(card << 3 * side->draws++);
}

// How many cards the seat has drawn this round.
static inline int draws_of(const State *state, int seat) {
    return (PILE_DEALT - state->pile_size + ((int)(state->round - 1) % 2 == seat)) / 2;
}

// The cards in the pile, removed, or in the opponent's hand, secret and discards.
Counts unseen_by(const State *state, int seat);
// Puts the unseen cards, in this order, in the places that the seat cannot see.
void place_unseen(State *state, int seat, const uint8_t *cards, int count);

#endif
