//! Your bot. The types are described in proto/arena_proto/hanamikoji/v1/hanamikoji.proto.

use crate::arena::Turn;
use crate::game::{Action, Kind, Observation};

/// Returns the place among the legal actions of the one to play.
pub fn choose(turn: &Turn) -> usize {
    let decision = turn.read_decision();
    let (observation, actions) = (&decision.observation.unwrap(), decision.legal_actions);
    (0..actions.len()).min_by_key(|&index| -value(observation, &actions[index])).unwrap()
}

/// Keeps the cards that are worth most, and parts with those that are worth least.
fn value(observation: &Observation, action: &Action) -> i32 {
    let total = action.cards.iter().map(|&card| worth(observation, card as usize)).sum();
    match action.kind() {
        Kind::Secret | Kind::Take => total,
        _ => -total,
    }
}

/// A card is worth its geisha's charm, unless we lead there or can no longer catch up.
fn worth(observation: &Observation, card: usize) -> i32 {
    let (ours, theirs) = (observation.placed[card], observation.opponent_placed[card]);
    let charm = observation.charm[card];
    if ours > theirs || 2 * theirs > charm { 0 } else { charm as i32 }
}
