// How a position of The Three Little Pigs changes, as in rules.py, choices.py and chance.py.
#include "rules.h"

#include <string.h>

enum { SIDES = 6, THROW_COUNT = SIDES * SIDES * SIDES * SIDES * SIDES, DICE_CODES = 1 << 2 * DICE };

static const uint8_t BLACK_DIE[SIDES] = {DOOR, DOOR, WINDOW, WINDOW, ROOF, WOLF};
static const uint8_t WHITE_DIE[SIDES] = {DOOR, DOOR, WINDOW, WINDOW, ROOF, ROOF};
static const uint8_t SPINNER[SIDES] = {STRAW, STRAW, STRAW, WOOD, WOOD, BRICK};

// Every equally likely throw of all five dice.
static Dice THROWS[THROW_COUNT];
// For all Dice, how many show each face, and a bit for each die that shows no wolf.
static struct {
    uint8_t showing[FACES], free;
} ROLLED[DICE_CODES];
// For each set of dice, the bits that they have in Dice.
static Dice DICE_BITS[ALL_DICE + 1];
// For each set of free dice, its subsets: the smaller first, so the empty one stands for stopping.
static struct {
    uint8_t count, sets[ALL_DICE + 1];
} REROLL_SETS[ALL_DICE + 1];
static uint8_t REROLL_NUMBERS[ALL_DICE + 1];

// Adds the sets that have `more` dice beyond those chosen, from this die on.
static void add_sets(int free, int chosen, int die, int more) {
    if (!more) {
        REROLL_SETS[free].sets[REROLL_SETS[free].count++] = (uint8_t)chosen;
        return;
    }
    for (; die < DICE; die++) {
        if (free >> die & 1) {
            add_sets(free, chosen | 1 << die, die + 1, more - 1);
        }
    }
}

void arena_set_up(void) {
    if (REROLL_SETS[0].count) {
        return;
    }
    for (int number = 0; number < THROW_COUNT; number++) {
        for (int die = DICE - 1, rest = number; die >= 0; die--, rest /= SIDES) {
            const uint8_t *sides = die < BLACK_DICE ? BLACK_DIE : WHITE_DIE;
            THROWS[number] |= (Dice)(sides[rest % SIDES] << 2 * die);
        }
    }
    for (uint32_t dice = 0; dice < DICE_CODES; dice++) {
        for (int die = 0; die < DICE; die++) {
            ROLLED[dice].showing[face_of(dice, die)]++;
            ROLLED[dice].free |= (uint8_t)((face_of(dice, die) != WOLF) << die);
        }
    }
    for (int set = 0; set <= ALL_DICE; set++) {
        for (int die = 0; die < DICE; die++) {
            DICE_BITS[set] |= (Dice)((set >> die & 1) * 3 << 2 * die);
        }
        for (int size = 0; size <= DICE; size++) {
            add_sets(set, 0, 0, size);
        }
    }
    for (uint8_t number = 0; number <= ALL_DICE; number++) {
        REROLL_NUMBERS[REROLL_SETS[ALL_DICE].sets[number]] = number;
    }
}

uint8_t reroll_number(uint8_t set) {
    return REROLL_NUMBERS[set];
}

int count_faces(Dice dice, int face) {
    return ROLLED[dice].showing[face];
}

int arena_players(const ArenaState *state) {
    return state_of(state)->players;
}

int arena_actor(const ArenaState *whole) {
    const State *state = state_of(whole);
    if (state->action_count) {
        return state->active_seat;
    }
    return state->phase == PHASE_OVER ? ARENA_OVER : ARENA_CHANCE;
}

// For each part, a bit for each of the active seat's houses that can take it, and then a bit for a
// new house.
static inline void find_places(const State *state, uint32_t places[PARTS]) {
    uint32_t open = 0, doorless = 0;
    int count = house_count(state, state->active_seat);
    for (int place = 0; place < count; place++) {
        const House *house = house_of(state, state->active_seat, place);
        open |= (uint32_t)!is_finished(house) << place;
        doorless |= (uint32_t)(part_of(house->tiles[0]) != DOOR) << place;
    }
    places[DOOR] = (open & doorless) | 1u << count;
    places[WINDOW] = open | 1u << count;
    places[ROOF] = open;
}

// A bit for each pile whose top tile the unspent dice can buy.
static inline uint32_t piles_on_sale(const State *state) {
    // By the number of equal dice: the door piles that they can pay for.
    static const uint8_t AFFORDABLE[DICE + 1] = {0, 0, 0001, 0011, 0111, 0111};
    uint32_t affordable = 0;
    for (int part = 0; part < PARTS; part++) {
        affordable |= (uint32_t)AFFORDABLE[state->unspent[part]] << part;
    }
    return affordable & state->stocked_piles;
}

static inline int lowest_bit(uint32_t bits) {
    return count_bits((bits & (~bits + 1)) - 1);
}

static uint16_t count_builds(const State *state) {
    uint32_t on_sale = piles_on_sale(state), places[PARTS];
    if (!on_sale) {
        return 0;
    }
    find_places(state, places);
    int builds = 0;
    for (int part = 0; part < PARTS; part++) {
        builds += count_bits(on_sale & 0111u << part) * count_bits(places[part]);
    }
    return (uint16_t)(builds + (builds > 0));
}

// Every purchase and placement in pile order, then done.
static ArenaAction legal_build(const State *state, uint32_t index) {
    uint32_t places[PARTS];
    find_places(state, places);
    for (uint32_t on_sale = piles_on_sale(state); on_sale; on_sale &= on_sale - 1) {
        int pile = lowest_bit(on_sale);
        for (uint32_t fitting = places[pile % PARTS]; fitting; fitting &= fitting - 1) {
            if (!index--) {
                int place = lowest_bit(fitting);
                bool is_new = place == house_count(state, state->active_seat);
                return make_action(BUILD, (uint64_t)pile, is_new ? NEW_HOUSE : (uint64_t)place);
            }
        }
    }
    return DONE;
}

// A blow at every house of another player, by seat.
static ArenaAction legal_blow(const State *state, uint32_t index) {
    if (index >= state->first_house[state->active_seat]) {
        index += (uint32_t)house_count(state, state->active_seat);
    }
    uint32_t seat = 0;
    while (index >= state->first_house[seat + 1]) {
        seat++;
    }
    return make_action(BLOW, seat, index - state->first_house[seat]);
}

uint16_t count_actions(const State *state) {
    if (state->phase == PHASE_REROLL) {
        return REROLL_SETS[ROLLED[state->dice].free].count;
    }
    if (state->phase == PHASE_BUILD) {
        return count_builds(state);
    }
    int others = state->first_house[state->players] - house_count(state, state->active_seat);
    return state->phase == PHASE_BLOW ? (uint16_t)others : 0;
}

uint32_t arena_action_count(const ArenaState *state) {
    return state_of(state)->action_count;
}

ArenaAction arena_legal_action(const ArenaState *whole, uint32_t index) {
    const State *state = state_of(whole);
    if (state->phase == PHASE_REROLL) {
        uint8_t set = REROLL_SETS[ROLLED[state->dice].free].sets[index];
        return set ? make_action(REROLL, set, 0) : STOP;
    }
    return state->phase == PHASE_BUILD ? legal_build(state, index) : legal_blow(state, index);
}

// One of the orders of so many tiles with so many pots, which count up as binary numbers.
static uint8_t draw_order(int tiles, int pots, ArenaLuck *luck) {
    uint8_t orders[1 << PILE_SIZE];
    uint32_t count = 0;
    for (uint8_t stack = 0; stack < 1 << tiles; stack++) {
        orders[count] = stack;
        count += count_bits(stack) == pots;
    }
    return orders[arena_randrange(luck, count)];
}

static ArenaAction sample_shuffle(const State *state, ArenaLuck *luck) {
    uint64_t stacks = 0;
    for (int pile = 0; pile < PILES; pile++) {
        stacks |= (uint64_t)draw_order(PILE_SIZE, state->options.pots[pile], luck) << 4 * pile;
    }
    return make_action(SHUFFLE, stacks, 0);
}

ArenaAction arena_sample_chance(const ArenaState *whole, ArenaLuck *luck) {
    const State *state = state_of(whole);
    if (state->phase == PHASE_ROLL) {
        // All five are thrown every time, so a die's luck does not depend on which others are kept.
        Dice thrown = THROWS[arena_randrange(luck, THROW_COUNT)];
        Dice rolled = DICE_BITS[first_of(state->pending)];
        return make_action(ROLL, (Dice)((thrown & rolled) | (state->dice & ~rolled)), 0);
    }
    if (state->phase == PHASE_SPIN) {
        return make_action(SPIN, SPINNER[arena_randrange(luck, SIDES)], 0);
    }
    return sample_shuffle(state, luck);
}

void arena_sample_state(ArenaState *whole, int seat, ArenaLuck *luck) {
    (void)seat;
    for (Pile *pile = state_in(whole)->piles; pile < state_in(whole)->piles + PILES; pile++) {
        if (pile->tiles_left) {
            int beneath = pile->tiles_left - 1, top = top_has_pot(*pile);
            uint8_t order = draw_order(beneath, count_bits(pile->stack) - top, luck);
            pile->stack = (uint8_t)(top << beneath | order);
        }
    }
}

static inline void await_chance(State *state, Phase phase, ArenaAction pending) {
    state->phase = (uint8_t)phase;
    state->pending = (uint32_t)pending;
    state->action_count = 0;
}

static inline void start_turn(State *state) {
    await_chance(state, PHASE_ROLL, make_action(REROLL, ALL_DICE, 0));
    state->rerolls_left = REROLLS;
}

static inline void end_turn(State *state) {
    state->turns_played++;
    state->active_seat = state->active_seat + 1 == state->players ? 0 : state->active_seat + 1;
    memset(state->unspent, 0, PARTS);
    start_turn(state);
    if (state->empty_piles >= state->options.piles_to_end ||
        state->turns_played >= state->options.max_turns) {
        state->phase = PHASE_OVER;
        state->rerolls_left = 0;
    }
}

// The active seat's next decision, or the next turn if it has nothing to choose from.
static inline void ask(State *state, Phase phase) {
    state->phase = (uint8_t)phase;
    state->action_count = count_actions(state);
    if (!state->action_count) {
        end_turn(state);
    }
}

static inline void after_rolling(State *state) {
    if (count_faces(state->dice, WOLF) >= WOLVES_TO_BLOW) {
        state->rerolls_left = 0;
        ask(state, PHASE_BLOW);
    } else if (state->rerolls_left) {
        ask(state, PHASE_REROLL);
    } else {
        memcpy(state->unspent, ROLLED[state->dice].showing, PARTS);
        ask(state, PHASE_BUILD);
    }
}

// Makes room for one more house of a seat (+1), or closes up over one (-1), at this place.
static void shift_houses(State *state, int seat, int place, int change) {
    int from = state->first_house[seat] + place + (change < 0);
    size_t moved = (size_t)(state->first_house[state->players] - from);
    memmove(state->houses + from + change, state->houses + from, moved * sizeof(House));
    for (int later = seat + 1; later <= state->players; later++) {
        state->first_house[later] = (uint8_t)(state->first_house[later] + change);
    }
}

// Gives a finished house's owner its material's card, if it has all three parts in that alone.
static void award_card(State *state, const House *house) {
    int material = material_of(house->tiles[0]);
    bool deserved = part_of(house->tiles[0]) == DOOR && house->height >= PARTS;
    for (int level = 0; level < house->height; level++) {
        deserved &= material_of(house->tiles[level]) == material;
    }
    for (int seat = 0; seat < state->players; seat++) {
        deserved &= !memchr(state->rewards[seat].materials, material, state->rewards[seat].count);
    }
    if (deserved) {
        Rewards *rewards = &state->rewards[state->active_seat];
        rewards->materials[rewards->count++] = (uint8_t)material;
    }
}

static void place_tile(State *state, Tile tile, int place) {
    int seat = state->active_seat;
    if (place == NEW_HOUSE) {
        shift_houses(state, seat, house_count(state, seat), +1);
        state->houses[state->first_house[seat + 1] - 1] = (House){1, {tile}};
        return;
    }
    House *house = &state->houses[state->first_house[seat] + place];
    if (part_of(tile) == DOOR) {
        memmove(house->tiles + 1, house->tiles, MOST_HEIGHT - 1);
    }
    house->tiles[part_of(tile) == DOOR ? 0 : house->height] = tile;
    house->height++;
    if (state->options.advanced && part_of(tile) == ROOF) {
        award_card(state, house);
    }
}

static void build(State *state, int number, int place) {
    int material = number / PARTS, part = number % PARTS;
    Pile *pile = &state->piles[number];
    place_tile(state, make_tile(material, part, top_has_pot(*pile)), place);
    pile->tiles_left--;
    pile->stack &= (uint8_t)((1 << pile->tiles_left) - 1);
    state->empty_piles = (uint8_t)(state->empty_piles + !pile->tiles_left);
    state->stocked_piles &= (uint16_t)~(!pile->tiles_left << number);
    state->unspent[part] = (uint8_t)(state->unspent[part] - cost_of(material));
    ask(state, PHASE_BUILD);
}

static void spin(State *state, int material) {
    int seat = first_of(state->pending), place = second_of(state->pending);
    House *house = &state->houses[state->first_house[seat] + place];
    int standing = 0;
    for (int level = 0; level < house->height; level++) {
        house->tiles[standing] = house->tiles[level];
        standing += material_of(house->tiles[level]) != material;
    }
    house->height = (uint8_t)standing;
    if (!standing || part_of(house->tiles[0]) == ROOF) {
        shift_houses(state, seat, place, -1);
    }
    end_turn(state);
}

static void apply_rare(State *state, ArenaAction action) {
    switch (kind_of(action)) {
    case STOP:
        state->rerolls_left = 0;
        after_rolling(state);
        break;
    case BUILD:
        build(state, first_of(action), second_of(action));
        break;
    case BLOW:
        await_chance(state, PHASE_SPIN, action);
        break;
    case SPIN:
        spin(state, first_of(action));
        break;
    case SHUFFLE:
        for (int pile = 0; pile < PILES; pile++) {
            state->piles[pile].stack = stack_of(action, pile);
        }
        start_turn(state);
        break;
    default:
        end_turn(state);
    }
}

// Most moves are rolls and rerolls. They are kept apart, and short, so that a playout inlines them.
void arena_apply(ArenaState *whole, ArenaAction action) {
    State *state = state_in(whole);
    if (kind_of(action) == ROLL) {
        state->dice = faces_of(action);
        after_rolling(state);
    } else if (kind_of(action) == REROLL) {
        state->rerolls_left--;
        await_chance(state, PHASE_ROLL, action);
    } else {
        apply_rare(state, action);
    }
}
