// Writes The Three Little Pigs' texts, and the messages of three_little_pigs.proto.
#include "fields.h"
#include "rules.h"
#include "wire.h"

static const char *const MATERIAL_WORDS[MATERIALS] = {"straw", "wood", "brick"};
static const char *const PART_WORDS[PARTS] = {" door ", " window ", " roof "};

void arena_chance_place(const ArenaState *whole, char text[ARENA_TEXT_SIZE]) {
    const State *state = state_of(whole);
    if (state->phase == PHASE_SHUFFLE) {
        arena_write_text(text, "piles");
        return;
    }
    text = arena_write_number(arena_write_text(text, "turn "), state->turns_played);
    if (state->phase == PHASE_ROLL) {
        arena_write_number(arena_write_text(text, " roll "),
                           REROLLS - (uint32_t)state->rerolls_left);
    } else {
        arena_write_text(text, " spin");
    }
}

void arena_action_text(ArenaAction action, char text[ARENA_TEXT_SIZE]) {
    static const char *const WORDS[] = {"reroll ", "stop",  "build ", "done",
                                        "blow ",   "roll ", "spin ",  "piles"};
    uint8_t first = first_of(action), second = second_of(action);
    text = arena_write_text(text, WORDS[kind_of(action)]);
    switch (kind_of(action)) {
    case REROLL:
        for (uint32_t die = 0; die < DICE; die++) {
            text = first >> die & 1 ? arena_write_number(text, die) : text;
        }
        break;
    case BUILD:
        text = arena_write_text(text, MATERIAL_WORDS[first / PARTS]);
        text = arena_write_text(text, PART_WORDS[first % PARTS]);
        text =
            second == NEW_HOUSE ? arena_write_text(text, "new") : arena_write_number(text, second);
        break;
    case BLOW:
        text = arena_write_number(arena_write_text(arena_write_number(text, first), " "), second);
        break;
    case ROLL:
        for (int die = 0; die < DICE; die++) {
            *text++ = "DWRX"[face_of(faces_of(action), die)];
        }
        break;
    case SPIN:
        text = arena_write_text(text, MATERIAL_WORDS[first]);
        break;
    case SHUFFLE:
        for (int pile = 0; pile < PILES; pile++) {
            *text++ = ' ';
            for (int tile = PILE_SIZE - 1; tile >= 0; tile--) {
                *text++ = "01"[stack_of(action, pile) >> tile & 1];
            }
        }
        break;
    default:
        break;
    }
    *text = 0;
}

void arena_encode_action(ArenaAction action, ArenaBytes *out) {
    uint8_t first = first_of(action), second = second_of(action);
    size_t kind = wire_open(out, kind_of(action) + 1u);
    if (kind_of(action) == REROLL) {
        uint8_t dice[DICE];
        size_t count = 0;
        for (uint8_t die = 0; die < DICE; die++) {
            dice[count] = die;
            count += first >> die & 1;
        }
        wire_bytes(out, REROLL_DICE, dice, count);
    } else if (kind_of(action) == BUILD) {
        wire_number(out, BUILD_MATERIAL, first / PARTS + 1u);
        wire_number(out, BUILD_PART, first % PARTS + 1u);
        wire_number(out, BUILD_HOUSE, second == NEW_HOUSE ? 0 : second);
        wire_number(out, BUILD_NEW_HOUSE, second == NEW_HOUSE);
    } else if (kind_of(action) == BLOW) {
        wire_number(out, BLOW_SEAT, first);
        wire_number(out, BLOW_HOUSE, second);
    }
    wire_close(out, kind);
}

static void encode_action_field(ArenaBytes *out, uint32_t field, ArenaAction action) {
    size_t start = wire_open(out, field);
    arena_encode_action(action, out);
    wire_close(out, start);
}

static void encode_dice(ArenaBytes *out, uint32_t field, Dice dice) {
    uint8_t faces[DICE];
    for (int die = 0; die < DICE; die++) {
        faces[die] = (uint8_t)(face_of(dice, die) + 1);
    }
    wire_bytes(out, field, faces, DICE);
}

void arena_encode_events(const ArenaState *whole, ArenaAction action, ArenaBytes *history) {
    const State *state = state_of(whole);
    if (kind_of(action) == SHUFFLE) {
        return;
    }
    size_t event = wire_open(history, OBSERVATION_HISTORY);
    wire_number(history, EVENT_SEAT, state->active_seat);
    if (kind_of(action) == ROLL) {
        size_t roll = wire_open(history, EVENT_ROLL);
        encode_dice(history, ROLL_DICE, faces_of(action));
        wire_close(history, roll);
    } else if (kind_of(action) == SPIN) {
        wire_present(history, EVENT_SPIN, first_of(action) + 1u);
    } else {
        encode_action_field(history, EVENT_ACTION, action);
    }
    if (kind_of(action) == BUILD) {
        wire_number(history, EVENT_HAS_POT, top_has_pot(state->piles[first_of(action)]));
    }
    wire_close(history, event);
}

static void encode_options(ArenaBytes *out, const Options *options) {
    size_t start = wire_open(out, OBSERVATION_OPTIONS);
    wire_number(out, OPTIONS_ADVANCED, options->advanced);
    wire_bytes(out, OPTIONS_POTS, options->pots, PILES);
    wire_number(out, OPTIONS_PILES_TO_END, options->piles_to_end);
    wire_number(out, OPTIONS_MAX_TURNS, options->max_turns);
    wire_close(out, start);
}

static void encode_pile(ArenaBytes *out, const State *state, uint32_t number) {
    Pile pile = state->piles[number];
    int pots = state->phase == PHASE_SHUFFLE ? state->options.pots[number] : count_bits(pile.stack);
    size_t start = wire_open(out, OBSERVATION_PILES);
    wire_number(out, PILE_MATERIAL, number / PARTS + 1);
    wire_number(out, PILE_PART, number % PARTS + 1);
    wire_number(out, PILE_TILES_LEFT, pile.tiles_left);
    wire_number(out, PILE_POTS_LEFT, (uint32_t)pots);
    wire_number(out, PILE_TOP_HAS_POT, top_has_pot(pile));
    wire_close(out, start);
}

static void encode_house(ArenaBytes *out, const House *house) {
    size_t start = wire_open(out, PLAYER_HOUSES);
    for (int level = 0; level < house->height; level++) {
        size_t tile = wire_open(out, HOUSE_TILES);
        wire_number(out, TILE_MATERIAL, (uint32_t)material_of(house->tiles[level]) + 1);
        wire_number(out, TILE_PART, (uint32_t)part_of(house->tiles[level]) + 1);
        wire_number(out, TILE_HAS_POT, has_pot(house->tiles[level]));
        wire_close(out, tile);
    }
    wire_number(out, HOUSE_FINISHED, is_finished(house));
    wire_close(out, start);
}

static void encode_player(ArenaBytes *out, const State *state, int seat, int32_t score) {
    size_t start = wire_open(out, OBSERVATION_PLAYERS);
    for (int place = 0; place < house_count(state, seat); place++) {
        encode_house(out, house_of(state, seat, place));
    }
    uint8_t rewards[MATERIALS];
    for (int card = 0; card < MATERIALS; card++) {
        rewards[card] = state->rewards[seat].materials[card] + 1;
    }
    wire_bytes(out, PLAYER_REWARDS, rewards, state->rewards[seat].count);
    wire_number(out, PLAYER_SCORE, (uint32_t)score);
    wire_close(out, start);
}

static void encode_step(ArenaBytes *out, const State *state) {
    wire_number(out, OBSERVATION_PHASE, state->phase + 1u);
    if (shows_dice(state)) {
        encode_dice(out, OBSERVATION_DICE, state->dice);
    }
    wire_number(out, OBSERVATION_REROLLS_LEFT, state->rerolls_left);
    uint8_t unspent[DICE];
    size_t count = 0;
    for (int part = 0; part < PARTS; part++) {
        for (int die = 0; die < state->unspent[part]; die++) {
            unspent[count++] = (uint8_t)(part + 1);
        }
    }
    wire_bytes(out, OBSERVATION_UNSPENT, unspent, count);
    if (shows_dice(state) && !state->action_count) {
        encode_action_field(out, OBSERVATION_PENDING, state->pending);
    }
}

// The fields go in the order of their numbers, as protobuf itself writes them.
void arena_encode_observation(const ArenaState *whole, int seat, const ArenaBytes *history,
                              ArenaBytes *out) {
    const State *state = state_of(whole);
    int32_t scores[MOST_PLAYERS], finished[MOST_PLAYERS];
    score_players(state, scores, finished);
    encode_options(out, &state->options);
    for (uint32_t number = 0; number < PILES; number++) {
        encode_pile(out, state, number);
    }
    for (int player = 0; player < state->players; player++) {
        encode_player(out, state, player, scores[player]);
    }
    wire_number(out, OBSERVATION_SEAT, (uint32_t)seat);
    wire_number(out, OBSERVATION_ACTIVE_SEAT, state->active_seat);
    wire_number(out, OBSERVATION_TURNS_PLAYED, state->turns_played);
    encode_step(out, state);
    wire_append(out, history->data, history->size);
}
