// A target for libFuzzer: whatever bytes a kernel accepts must be a position that plays to its end.
#include <stdlib.h>

#include "kernel.h"
#include "wire.h"

// A match may have millions of rounds, and the first ones show what the decoder let through.
enum { MOST_MOVES = 400, MOST_VALUES = 4096 };

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

// The position must be one that the kernel would send, and read again.
static void check_position(const ArenaState *state) {
    static float values[MOST_VALUES];
    ArenaBytes history = {0}, out = {0};
    size_t observation = wire_open(&out, 1);
    arena_encode_observation(state, arena_actor(state), &history, &out);
    wire_close(&out, observation);
    for (uint32_t index = 0; index < arena_action_count(state); index++) {
        char text[ARENA_TEXT_SIZE];
        ArenaAction action = arena_legal_action(state, index);
        size_t field = wire_open(&out, 2);
        arena_encode_action(action, &out);
        wire_close(&out, field);
        arena_action_text(action, text);
        require(arena_action_number(state, action) < arena_action_space_size(state));
    }
    require(arena_read_decision(&(ArenaState){0}, out.data, out.size));
    require(arena_observation_size(state) <= MOST_VALUES);
    // At the array's end, so that a value too many is caught.
    float *last = values + MOST_VALUES - arena_observation_size(state);
    arena_observation_values(state, arena_actor(state), last);
    wire_free(&out);
}

static void play_on(ArenaState *state, ArenaLuck *luck) {
    check_position(state);
    arena_sample_state(state, arena_actor(state), luck);
    for (int move = 0; move < MOST_MOVES && arena_actor(state) != ARENA_OVER; move++) {
        require(!arena_play(state, arena_action_count(state), luck));
        require(arena_play(state, arena_randrange(luck, arena_action_count(state)), luck));
        if (move % 16 == 0 && arena_actor(state) != ARENA_OVER) {
            check_position(state);
        }
    }
    arena_add_result(state, (ArenaTotals[ARENA_MOST_PLAYERS]){{0}});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaState state;
    ArenaLuck luck = {size, NULL};
    arena_set_up();
    if (arena_read_decision(&state, data, size)) {
        play_on(&state, &luck);
        return 0;
    }
    // A Decision with the wrong number of actions is refused, which would hide most changes to its
    // observation from the checks.
    bool failed = false;
    WireReader decision = wire_reader(data, size, &failed);
    WireReader observation = wire_read_merged(&decision, 1);
    if (arena_decode_observation(&state, &observation)) {
        play_on(&state, &luck);
    }
    if (arena_start(&state, data, size)) {
        while (arena_actor(&state) == ARENA_CHANCE) {
            arena_apply(&state, arena_sample_chance(&state, &luck));
        }
    }
    return 0;
}
