package bot;

import arena_proto.hanamikoji.v1.*;
import arena_proto.v1.Arena.Turn;
import java.util.List;

/** Your bot. The types are described in proto/arena_proto/hanamikoji/v1/hanamikoji.proto. */
final class Strategy {
  private static final double LEAD_WORTH = Params.get("lead_worth", 0.0);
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

  /** Keeps the cards that are worth most, and parts with those that are worth least. */
  private static double value(Observation observation, Action action) {
    double total = 0;
    for (int card : action.getCardsList()) {
      total += worth(observation, card);
    }
    return switch (action.getKind()) {
      case KIND_SECRET, KIND_TAKE -> total;
      default -> -total;
    };
  }

  /** A card is worth its geisha's charm, unless we lead there or can no longer catch up. */
  private static double worth(Observation observation, int card) {
    int ours = observation.getPlaced(card);
    int theirs = observation.getOpponentPlaced(card);
    int charm = observation.getCharm(card);
    return 2 * theirs > charm ? 0 : ours > theirs ? LEAD_WORTH * charm : charm;
  }
}
