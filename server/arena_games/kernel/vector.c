// Steps many matches for training, into arrays that numpy owns. vector.py is the caller.
#include <string.h>

#include "kernel.h"

typedef struct {
    ArenaState state;
    ArenaLuck luck;
    // The checked choice, between the two passes of a step.
    uint32_t index;
} Row;

size_t arena_vector_row_size(void) {
    return sizeof(Row);
}

static void start_row(Row *row, const ArenaState *start) {
    do {
        row->state = *start;
        while (arena_actor(&row->state) == ARENA_CHANCE) {
            arena_apply(&row->state, arena_sample_chance(&row->state, &row->luck));
        }
    } while (arena_actor(&row->state) == ARENA_OVER);
}

void arena_vector_reset(Row *rows, size_t count, const ArenaState *start, const uint64_t *seeds) {
    for (size_t place = 0; place < count; place++) {
        rows[place].luck = (ArenaLuck){seeds[place], NULL};
        start_row(&rows[place], start);
    }
}

static inline uint32_t number_at(const ArenaState *state, uint32_t index) {
    return arena_action_number(state, arena_legal_action(state, index));
}

static bool find_index(Row *row, int64_t number) {
    uint32_t count = arena_action_count(&row->state), index = 0;
    // Numbers mostly rise with the index, so halving finds a good place to begin.
    for (uint32_t span = count; span > 1; span -= span / 2) {
        index += number_at(&row->state, index + span / 2) <= number ? span / 2 : 0;
    }
    for (uint32_t tried = 0; tried < count; tried++, index = (index + 1) % count) {
        if (number_at(&row->state, index) == number) {
            row->index = index;
            return true;
        }
    }
    return false;
}

// With `restrict`, what the actions share is worked out once, and not again after each write.
static void fill_mask(const ArenaState *restrict state, int8_t *restrict mask) {
    for (uint32_t index = 0, count = arena_action_count(state); index < count; index++) {
        mask[number_at(state, index)] = 1;
    }
}

// Returns the first row whose action is illegal, having changed nothing, or else `count`.
size_t arena_vector_step(Row *rows, size_t count, const ArenaState *start, const int64_t *numbers,
                         float *rewards, bool *done) {
    for (size_t place = 0; place < count; place++) {
        if (!find_index(&rows[place], numbers[place])) {
            return place;
        }
    }
    int players = arena_players(start);
    for (size_t place = 0; place < count; place++) {
        Row *row = &rows[place];
        ArenaTotals totals[ARENA_MOST_PLAYERS] = {{0}};
        arena_play(&row->state, row->index, &row->luck);
        done[place] = arena_actor(&row->state) == ARENA_OVER;
        if (done[place]) {
            arena_add_result(&row->state, totals);
            start_row(row, start);
        }
        for (int seat = 0; seat < players; seat++) {
            *rewards++ = (float)((double)totals[seat].reward / (players - 1));
        }
    }
    return count;
}

void arena_vector_observe(const Row *rows, size_t count, float *observations, int8_t *masks,
                          int64_t *seats) {
    for (size_t place = 0; place < count; place++) {
        const ArenaState *state = &rows[place].state;
        size_t values = arena_observation_size(state), actions = arena_action_space_size(state);
        memset(observations, 0, values * sizeof(float));
        memset(masks, 0, actions);
        seats[place] = arena_actor(state);
        arena_observation_values(state, arena_actor(state), observations);
        fill_mask(state, masks);
        observations += values;
        masks += actions;
    }
}
