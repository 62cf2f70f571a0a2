// Your bot. The types are described in
// proto/arena_proto/three_little_pigs/v1/three_little_pigs.proto.

import {
  Action,
  Material,
  Observation,
  Part,
} from "./gen/arena_proto/three_little_pigs/v1/three_little_pigs";
import { Turn } from "./gen/arena_proto/v1/arena";
import { note, param } from "./params";

const ROOF_BONUS = param("roof_bonus", 10);
const NOTES = param("notes", false);

/** Returns the place in `actions` of the action to play. */
export function choose(observation: Observation, actions: Action[], turn: Turn): number {
  const values = actions.map((action) => value(observation, action));
  const best = Math.max(...values);
  if (NOTES) note(`value ${best}`);
  return values.indexOf(best);
}

/** Rerolls lone dice, buys roofs first and then the best material, blows at the tallest house. */
function value(observation: Observation, { reroll, build, blow }: Action): number {
  if (reroll) return reroll.dice.reduce((sum, die) => sum + (isLone(observation, die) ? 1 : -1), 0);
  if (build) return cost(build.material) + (build.part === Part.PART_ROOF ? ROOF_BONUS : 0);
  if (blow) return observation.players[blow.seat].houses[blow.house].tiles.length;
  return 0;
}

/** Straw takes 2 dice, wood 3 and brick 4. */
function cost(material: Material): number {
  return material + 1;
}

function isLone({ dice }: Observation, die: number): boolean {
  return dice.filter((face) => face === dice[die]).length === 1;
}
