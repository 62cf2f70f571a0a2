//! Your bot. It starts out playing at random. What it sees is described in
//! proto/{{schema}}.proto.

use crate::arena::Turn;

/// Returns the place among the legal actions of the one to play.
pub fn choose(turn: &Turn) -> usize {
    // Its `observation` is all that the seat may know.
    let decision = turn.read_decision();
    turn.seed as usize % decision.legal_actions.len()
}
