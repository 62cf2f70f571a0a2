package bot;

import arena_proto.three_little_pigs.v1.*;
import arena_proto.v1.Arena.Turn;
import java.util.Collections;
import java.util.List;

/**
 * Your bot. The types are described in
 * proto/arena_proto/three_little_pigs/v1/three_little_pigs.proto.
 */
final class Strategy {
  private static final double ROOF_BONUS = Params.get("roof_bonus", 10.0);
  private static final boolean NOTES = Params.get("notes", false);

  /** Returns the place in {@code actions} of the action to play. */
  static int choose(Observation observation, List<Action> actions, Turn turn) {
    int best = 0;
    for (int index = 1; index < actions.size(); index++) {
      if (value(observation, actions.get(index)) > value(observation, actions.get(best))) {
        best = index;
      }
    }
    if (NOTES) {
      Main.note("value " + value(observation, actions.get(best)));
    }
    return best;
  }

  /** Rerolls lone dice, buys roofs first and then the best material, blows at the tallest house. */
  private static double value(Observation observation, Action action) {
    return switch (action.getKindCase()) {
      case REROLL -> {
        int total = 0;
        for (int die : action.getReroll().getDiceList()) {
          total += isLone(observation, die) ? 1 : -1;
        }
        yield total;
      }
      case BUILD -> {
        Build build = action.getBuild();
        yield cost(build.getMaterial()) + (build.getPart() == Part.PART_ROOF ? ROOF_BONUS : 0);
      }
      case BLOW -> {
        Blow blow = action.getBlow();
        yield observation.getPlayers(blow.getSeat()).getHouses(blow.getHouse()).getTilesCount();
      }
      default -> 0;
    };
  }

  /** Straw takes 2 dice, wood 3 and brick 4. */
  private static int cost(Material material) {
    return material.getNumber() + 1;
  }

  private static boolean isLone(Observation observation, int die) {
    return Collections.frequency(observation.getDiceList(), observation.getDice(die)) == 1;
  }
}
