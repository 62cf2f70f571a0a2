// Plays on from a decision, in any game. positions.py does the same with the Python rules.
#include "kernel.h"
#include "wire.h"

enum { DECISION_OBSERVATION = 1, DECISION_LEGAL_ACTIONS = 2 };

bool arena_read_decision(ArenaState *state, const uint8_t *data, size_t size) {
    bool failed = false;
    WireReader in = wire_reader(data, size, &failed);
    WireReader observation = wire_read_merged(&in, DECISION_OBSERVATION);
    uint64_t actions = 0;
    while (wire_next(&in)) {
        actions += in.field == DECISION_LEGAL_ACTIONS;
    }
    ArenaState decoded;
    if (!arena_decode_observation(&decoded, &observation) || failed || !actions ||
        actions != arena_action_count(&decoded)) {
        return false;
    }
    *state = decoded;
    return true;
}

bool arena_play(ArenaState *state, uint32_t index, ArenaLuck *luck) {
    if (index >= arena_action_count(state)) {
        return false;
    }
    arena_apply(state, arena_legal_action(state, index));
    while (arena_actor(state) == ARENA_CHANCE) {
        arena_apply(state, arena_sample_chance(state, luck));
    }
    return true;
}

void arena_play_out(ArenaState *state, ArenaLuck *luck) {
    for (int actor; (actor = arena_actor(state)) != ARENA_OVER;) {
        if (actor == ARENA_CHANCE) {
            arena_apply(state, arena_sample_chance(state, luck));
        } else {
            uint32_t index = arena_randrange(luck, arena_action_count(state));
            arena_apply(state, arena_legal_action(state, index));
        }
    }
}

void arena_rank_by(const int32_t *standings, int players, int32_t *ranks) {
    for (int seat = 0; seat < players; seat++) {
        ranks[seat] = 1;
        for (int other = 0; other < players; other++) {
            ranks[seat] += standings[other] > standings[seat];
        }
    }
}

static void add_outcome(const ArenaResult *result, int players, int seat, ArenaTotals *totals) {
    for (int other = 0; other < players; other++) {
        totals->reward += (result->ranks[other] > result->ranks[seat]) -
                          (result->ranks[other] < result->ranks[seat]);
        totals->lead += (int64_t)result->scores[seat] - result->scores[other];
    }
}

void arena_add_result(const ArenaState *state, ArenaTotals *by_seat) {
    ArenaResult result;
    arena_result(state, &result);
    for (int seat = 0, players = arena_players(state); seat < players; seat++) {
        add_outcome(&result, players, seat, &by_seat[seat]);
    }
}

bool arena_playouts(const ArenaState *state, const uint32_t *indices, uint32_t count,
                    uint32_t playouts, ArenaLuck *luck, ArenaTotals *totals) {
    int seat = arena_actor(state), players = arena_players(state);
    for (uint32_t place = 0; place < count; place++) {
        if ((indices ? indices[place] : place) >= arena_action_count(state)) {
            return false;
        }
    }
    ArenaState guess = *state;
    for (uint32_t playout = 0; count && playout < playouts; playout++) {
        arena_sample_state(&guess, seat, luck);
        uint64_t seed = arena_next_seed(luck);
        for (uint32_t place = 0; place < count; place++) {
            ArenaState played = guess;
            ArenaLuck shared = {seed, NULL};
            ArenaResult result;
            arena_apply(&played, arena_legal_action(&played, indices ? indices[place] : place));
            arena_play_out(&played, &shared);
            arena_result(&played, &result);
            add_outcome(&result, players, seat, &totals[place]);
        }
    }
    return true;
}
