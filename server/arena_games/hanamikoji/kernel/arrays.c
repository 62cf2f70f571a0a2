// Hanamikoji as arrays, as in arena_bots/training/hanamikoji.py.
#include "rules.h"

enum { PARTS_BY_GEISHA = 11, KINDS = COMPETE + 1, SINGLE_VALUES = 5, ROUNDS_AHEAD = 3 };

uint32_t arena_observation_size(const ArenaState *state) {
    (void)state;
    return PARTS_BY_GEISHA * GEISHAS + 2 * KINDS + SINGLE_VALUES;
}

uint32_t arena_action_space_size(const ArenaState *state) {
    (void)state;
    return (uint32_t)ACTION_COUNT;
}

uint32_t arena_action_number(const ArenaState *state, ArenaAction action) {
    (void)state;
    return (uint32_t)action;
}

static Counts markers_of(const State *state, int seat) {
    Counts markers = 0;
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        markers += (state->favour[geisha] == seat) * one_card(geisha);
    }
    return markers;
}

void arena_observation_values(const ArenaState *whole, int seat, float *values) {
    const State *state = state_of(whole);
    const Side *ours = &state->sides[seat], *theirs = &state->sides[1 - seat];
    const Action *offer = state->offer == NO_OFFER ? NULL : &ACTIONS[state->offer];
    Counts gift = offer && offer->kind == GIFT ? offer->counts : 0, pairs[2] = {0, 0};
    for (int place = 0; offer && offer->kind == COMPETE && place < 4; place++) {
        pairs[place / 2] += one_card(offer->cards[place]);
    }
    const Counts parts[PARTS_BY_GEISHA] = {
        ours->hand,
        ours->secret == NO_CARD ? 0 : one_card(ours->secret),
        ours->discards,
        ours->placed,
        theirs->placed,
        unseen_by(state, seat),
        markers_of(state, seat),
        markers_of(state, 1 - seat),
        gift,
        pairs[0],
        pairs[1],
    };
    for (int part = 0; part < PARTS_BY_GEISHA; part++) {
        for (int geisha = 0; geisha < GEISHAS; geisha++) {
            *values++ = (float)count_of(parts[part], geisha);
        }
    }
    for (int kind = 0; kind < KINDS; kind++) {
        values[kind] = ours->unused >> kind & 1;
        values[KINDS + kind] = theirs->unused >> kind & 1;
    }
    values += 2 * KINDS;
    uint32_t rounds_left = state->max_rounds - state->round;
    *values++ = state->pile_size;
    *values++ = (float)number_of_cards(theirs->hand);
    *values++ = state->actor == seat;
    *values++ = (int)(state->round - 1) % 2 == seat;
    *values = (float)(rounds_left < ROUNDS_AHEAD ? rounds_left : ROUNDS_AHEAD);
}
