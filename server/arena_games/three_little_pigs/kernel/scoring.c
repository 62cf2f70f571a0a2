// Points, reward cards and ranks, as in scoring.py.
#include "rules.h"

enum { MATERIAL_CARD_POINTS = 2, MAJORITY_CARD_POINTS = 3 };

static void award_majority(const int32_t *standings, int players, int32_t *scores) {
    for (int seat = 0; seat < players; seat++) {
        int beaten = 0;
        for (int other = 0; other < players; other++) {
            beaten += standings[seat] > standings[other];
        }
        scores[seat] += beaten == players - 1 ? MAJORITY_CARD_POINTS : 0;
    }
}

void score_players(const State *state, int32_t *scores, int32_t *finished) {
    int32_t pots[MOST_PLAYERS] = {0}, heights[MOST_PLAYERS] = {0};
    for (int seat = 0; seat < state->players; seat++) {
        scores[seat] = finished[seat] = 0;
        for (int place = 0; place < house_count(state, seat); place++) {
            const House *house = house_of(state, seat, place);
            if (!is_finished(house)) {
                continue;
            }
            finished[seat]++;
            heights[seat] = house->height > heights[seat] ? house->height : heights[seat];
            for (int level = 0; level < house->height; level++) {
                scores[seat] += cost_of(material_of(house->tiles[level]));
                pots[seat] += has_pot(house->tiles[level]);
            }
        }
        scores[seat] += state->options.advanced ? MATERIAL_CARD_POINTS * state->rewards[seat].count
                                                : pots[seat] + finished[seat];
    }
    if (state->options.advanced) {
        award_majority(pots, state->players, scores);
        award_majority(finished, state->players, scores);
        award_majority(heights, state->players, scores);
    }
}

void arena_result(const ArenaState *whole, ArenaResult *result) {
    const State *state = state_of(whole);
    int32_t standings[MOST_PLAYERS];
    score_players(state, result->scores, standings);
    for (int seat = 0; seat < state->players; seat++) {
        // Finished houses break a tie.
        standings[seat] += result->scores[seat] << 8;
    }
    arena_rank_by(standings, state->players, result->ranks);
}
