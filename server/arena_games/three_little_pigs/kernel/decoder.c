// Reads an Observation of three_little_pigs.proto, and refuses any that could not be played on.
#include <string.h>

#include "fields.h"
#include "rules.h"
#include "wire.h"

// What is read beside the state, and checked against it at the end.
typedef struct {
    int piles, seat;
    WireList pots, dice, unspent;
    // By pile, the tiles that are for sale or in houses.
    int tiles[PILES];
    // A bit for each reward card that has been won.
    uint32_t cards;
} Reading;

static void require(WireReader *in, bool holds) {
    *in->failed |= !holds;
}

static void read_options(WireReader in, Options *options, WireList *pots) {
    while (wire_next(&in)) {
        if (in.field == OPTIONS_ADVANCED) {
            options->advanced = wire_read_number(&in, 1);
        } else if (in.field == OPTIONS_POTS) {
            wire_read_list(&in, pots, 0, PILE_SIZE);
        } else if (in.field == OPTIONS_PILES_TO_END) {
            options->piles_to_end = (uint8_t)wire_read_number(&in, PILES);
        } else if (in.field == OPTIONS_MAX_TURNS) {
            options->max_turns = (uint16_t)wire_read_number(&in, MOST_TURNS);
        }
    }
    memcpy(options->pots, pots->items, PILES);
}

// Reads a message whose first fields are small numbers. `numbers` is by field, from 1.
static void read_numbers(WireReader in, int *numbers, uint32_t fields) {
    while (wire_next(&in)) {
        if (in.field <= fields) {
            numbers[in.field] = (int)wire_read_number(&in, PILE_SIZE);
        }
    }
}

static void read_pile(WireReader in, State *state, Reading *reading) {
    int fields[PILE_TOP_HAS_POT + 1] = {0}, number = reading->piles++;
    read_numbers(in, fields, PILE_TOP_HAS_POT);
    int tiles = fields[PILE_TILES_LEFT], pots = fields[PILE_POTS_LEFT];
    int top = fields[PILE_TOP_HAS_POT];
    require(&in, number < PILES && pots <= tiles && top <= 1 && top <= pots);
    if (!*in.failed) {
        // The other pots go at the bottom. Too many would reach the top, as before the shuffle.
        int stack = ((1 << (pots - top)) - 1) | (top ? 1 << (tiles - 1) : 0);
        state->piles[number] = (Pile){(uint8_t)tiles, (uint8_t)stack};
        state->stocked_piles |= (uint16_t)((tiles > 0) << number);
        state->empty_piles = (uint8_t)(state->empty_piles + !tiles);
        reading->tiles[number] += tiles;
    }
}

static void read_tile(WireReader in, House *house, Reading *reading) {
    int fields[TILE_HAS_POT + 1] = {0};
    read_numbers(in, fields, TILE_HAS_POT);
    int material = fields[TILE_MATERIAL] - 1, part = fields[TILE_PART] - 1;
    require(&in, material >= 0 && material < MATERIALS && part >= 0 && part < PARTS);
    require(&in, house->height ? part != DOOR && !is_finished(house) : part != ROOF);
    require(&in, house->height < MOST_HEIGHT);
    if (!*in.failed) {
        house->tiles[house->height++] = make_tile(material, part, fields[TILE_HAS_POT]);
        reading->tiles[pile_number(material, part)]++;
    }
}

static void read_house(WireReader in, House *house, Reading *reading) {
    while (wire_next(&in)) {
        if (in.field == HOUSE_TILES) {
            read_tile(wire_read_message(&in), house, reading);
        }
    }
    require(&in, house->height);
}

static void read_player(WireReader in, State *state, Reading *reading) {
    require(&in, state->players < MOST_PLAYERS);
    uint8_t houses = state->first_house[state->players];
    WireList cards = {0};
    while (wire_next(&in)) {
        if (in.field == PLAYER_HOUSES) {
            require(&in, houses < MOST_HOUSES);
            if (!*in.failed) {
                read_house(wire_read_message(&in), &state->houses[houses++], reading);
            }
        } else if (in.field == PLAYER_REWARDS) {
            wire_read_list(&in, &cards, 1, MATERIALS);
        }
    }
    for (int place = 0; place < cards.count; place++) {
        require(&in, !(reading->cards >> cards.items[place] & 1));
        reading->cards |= 1u << cards.items[place];
    }
    if (!*in.failed) {
        Rewards *rewards = &state->rewards[state->players];
        for (; rewards->count < cards.count; rewards->count++) {
            rewards->materials[rewards->count] = cards.items[rewards->count] - 1;
        }
        state->first_house[++state->players] = houses;
    }
}

static bool read_state(ArenaState *whole, Reading *reading, WireReader in) {
    memset(whole, 0, sizeof *whole);
    State *state = state_in(whole);
    while (wire_next(&in)) {
        switch (in.field) {
        case OBSERVATION_OPTIONS:
            read_options(wire_read_message(&in), &state->options, &reading->pots);
            break;
        case OBSERVATION_PILES:
            read_pile(wire_read_message(&in), state, reading);
            break;
        case OBSERVATION_PLAYERS:
            read_player(wire_read_message(&in), state, reading);
            break;
        case OBSERVATION_SEAT:
            reading->seat = (int)wire_read_number(&in, MOST_PLAYERS - 1);
            break;
        case OBSERVATION_ACTIVE_SEAT:
            state->active_seat = (uint8_t)wire_read_number(&in, MOST_PLAYERS - 1);
            break;
        case OBSERVATION_TURNS_PLAYED:
            state->turns_played = (uint16_t)wire_read_number(&in, MOST_TURNS);
            break;
        case OBSERVATION_PHASE:
            state->phase = (uint8_t)(wire_read_number(&in, PHASE_OVER + 1) - 1);
            break;
        case OBSERVATION_DICE:
            wire_read_list(&in, &reading->dice, 1, FACES);
            break;
        case OBSERVATION_REROLLS_LEFT:
            state->rerolls_left = (uint8_t)wire_read_number(&in, REROLLS);
            break;
        case OBSERVATION_UNSPENT:
            wire_read_list(&in, &reading->unspent, 1, PARTS);
            break;
        }
    }
    return !*in.failed && reading->pots.count == PILES && reading->piles == PILES &&
           state->players >= 2 && state->options.piles_to_end && state->options.max_turns;
}

bool arena_start(ArenaState *whole, const uint8_t *observation, size_t size) {
    ArenaState observed;
    if (!read_state(&observed, &(Reading){0}, wire_reader(observation, size, &(bool){false}))) {
        return false;
    }
    memset(whole, 0, sizeof *whole);
    State *state = state_in(whole);
    state->options = state_of(&observed)->options;
    state->players = state_of(&observed)->players;
    state->phase = PHASE_SHUFFLE;
    state->stocked_piles = (1 << PILES) - 1;
    for (int pile = 0; pile < PILES; pile++) {
        state->piles[pile].tiles_left = PILE_SIZE;
    }
    return true;
}

static bool set_dice(State *state, const Reading *reading) {
    if (reading->dice.count != DICE || reading->unspent.count > DICE ||
        (reading->unspent.count && state->phase != PHASE_BUILD)) {
        return false;
    }
    for (int die = 0; die < DICE; die++) {
        state->dice |= (Dice)((reading->dice.items[die] - 1) << 2 * die);
    }
    for (int die = 0; die < reading->unspent.count; die++) {
        state->unspent[reading->unspent.items[die] - 1]++;
    }
    return (count_faces(state->dice, WOLF) >= WOLVES_TO_BLOW) == (state->phase == PHASE_BLOW) &&
           (state->rerolls_left > 0) == (state->phase == PHASE_REROLL);
}

bool arena_decode_observation(ArenaState *whole, const WireReader *observation) {
    Reading reading = {0};
    State *state = state_in(whole);
    if (!read_state(whole, &reading, *observation) || !set_dice(state, &reading) ||
        reading.seat != state->active_seat ||
        reading.seat != state->turns_played % state->players ||
        state->turns_played >= state->options.max_turns) {
        return false;
    }
    // With no tile too many, the houses cannot outgrow their arrays.
    for (int pile = 0; pile < PILES; pile++) {
        if (reading.tiles[pile] > PILE_SIZE) {
            return false;
        }
    }
    state->action_count = count_actions(state);
    return state->action_count;
}
