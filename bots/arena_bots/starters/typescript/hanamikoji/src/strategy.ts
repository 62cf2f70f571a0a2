// Your bot. The types are described in proto/arena_proto/hanamikoji/v1/hanamikoji.proto.

import { Action, Kind, Observation } from "./gen/arena_proto/hanamikoji/v1/hanamikoji";
import { Turn } from "./gen/arena_proto/v1/arena";
import { note, param } from "./params";

const LEAD_WORTH = param("lead_worth", 0);
const NOTES = param("notes", false);

/** Returns the place in `actions` of the action to play. */
export function choose(observation: Observation, actions: Action[], turn: Turn): number {
  const values = actions.map((action) => value(observation, action));
  const best = Math.max(...values);
  if (NOTES) note(`value ${best}`);
  return values.indexOf(best);
}

/** Keeps the cards that are worth most, and parts with those that are worth least. */
function value(observation: Observation, { kind, cards }: Action): number {
  const total = cards.reduce((sum, card) => sum + worth(observation, card), 0);
  return kind === Kind.KIND_SECRET || kind === Kind.KIND_TAKE ? total : -total;
}

/** A card is worth its geisha's charm, unless we lead there or can no longer catch up. */
function worth({ charm, placed, opponentPlaced }: Observation, card: number): number {
  const [ours, theirs] = [placed[card], opponentPlaced[card]];
  if (2 * theirs > charm[card]) return 0;
  return ours > theirs ? LEAD_WORTH * charm[card] : charm[card];
}
