// The Three Little Pigs as arrays, as in arena_bots/training/three_little_pigs.py.
#include "rules.h"

enum { DECIDING_PHASES = 3, TURNS_AHEAD = 50, HOUSE_VALUES = PILES + MATERIALS };
enum { SHARED_VALUES = DECIDING_PHASES + DICE * FACES + 1 + PARTS + 3 * PILES + 3 };
enum { PLAYER_VALUES = 2 + MATERIALS + MOST_HOUSES * HOUSE_VALUES };

// The action space: stop, the rerolls, done, each material's builds, and the blows. A door or a
// window has "new" before the houses' places.
enum { NUMBER_OF_DONE = ALL_DICE + 1, BUILDS_A_MATERIAL = PARTS * MOST_HOUSES + 2 };
enum { FIRST_BUILD = NUMBER_OF_DONE + 1, FIRST_BLOW = FIRST_BUILD + MATERIALS * BUILDS_A_MATERIAL };

uint32_t arena_observation_size(const ArenaState *state) {
    return SHARED_VALUES + PLAYER_VALUES * (uint32_t)state_of(state)->players;
}

uint32_t arena_action_space_size(const ArenaState *state) {
    return FIRST_BLOW + MOST_HOUSES * (state_of(state)->players - 1u);
}

uint32_t arena_action_number(const ArenaState *whole, ArenaAction action) {
    const State *state = state_of(whole);
    uint32_t first = first_of(action), second = second_of(action);
    switch (kind_of(action)) {
    case REROLL:
        return reroll_number((uint8_t)first);
    case DONE:
        return NUMBER_OF_DONE;
    case BUILD:
        return FIRST_BUILD + first / PARTS * BUILDS_A_MATERIAL + first % PARTS * (MOST_HOUSES + 1) +
               (second == NEW_HOUSE ? 0 : second + (first % PARTS != ROOF));
    case BLOW:
        first = (first + state->players - state->active_seat) % state->players;
        return FIRST_BLOW + (first - 1) * MOST_HOUSES + second;
    default:
        return 0;
    }
}

static float *shared_values(const State *state, float *values) {
    for (int phase = PHASE_REROLL; phase <= PHASE_BLOW; phase++) {
        *values++ = state->phase == phase;
    }
    for (int die = 0; die < DICE; die++, values += FACES) {
        values[face_of(state->dice, die)] = shows_dice(state);
    }
    *values++ = state->rerolls_left;
    for (int part = 0; part < PARTS; part++) {
        *values++ = state->unspent[part];
    }
    for (int pile = 0; pile < PILES; pile++) {
        values[pile] = state->piles[pile].tiles_left;
        values[PILES + pile] = (float)count_bits(state->piles[pile].stack);
        values[2 * PILES + pile] = top_has_pot(state->piles[pile]);
    }
    values += 3 * PILES;
    int piles_until_end = state->options.piles_to_end - state->empty_piles;
    int turns_left = state->options.max_turns - state->turns_played;
    *values++ = state->options.advanced;
    *values++ = (float)(piles_until_end > 0 ? piles_until_end : 0);
    *values++ = (float)(turns_left < TURNS_AHEAD ? turns_left : TURNS_AHEAD);
    return values;
}

static void house_values(const House *house, float *values) {
    for (int level = 0; level < house->height; level++) {
        Tile tile = house->tiles[level];
        values[pile_number(material_of(tile), part_of(tile))] += 1;
        values[PILES + material_of(tile)] += has_pot(tile);
    }
}

// Seats count from the observer: 0 is itself, 1 plays next.
void arena_observation_values(const ArenaState *whole, int observer, float *values) {
    const State *state = state_of(whole);
    int players = state->players;
    int32_t points[MOST_PLAYERS], finished[MOST_PLAYERS];
    score_players(state, points, finished);
    float *active = shared_values(state, values), *scores = active + players;
    float *rewards = scores + players, *houses = rewards + MATERIALS * players;
    for (int offset = 0; offset < players; offset++) {
        int seat = (observer + offset) % players;
        active[offset] = seat == state->active_seat;
        scores[offset] = (float)points[seat];
        for (int card = 0; card < state->rewards[seat].count; card++) {
            rewards[offset * MATERIALS + state->rewards[seat].materials[card]] = 1;
        }
        for (int place = 0; place < house_count(state, seat); place++) {
            house_values(house_of(state, seat, place),
                         houses + (offset * MOST_HOUSES + place) * HOUSE_VALUES);
        }
    }
}
