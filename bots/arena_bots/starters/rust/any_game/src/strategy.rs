//! Your bot. It starts out playing at random. What it sees is described in
//! proto/{{schema}}.proto.

use std::sync::LazyLock;

use crate::arena::Turn;
use crate::params::{note, param};

static FIRST_CHANCE: LazyLock<f64> = LazyLock::new(|| param("first_chance", 0.0));
static NOTES: LazyLock<bool> = LazyLock::new(|| param("notes", false));

/// Returns the place among the legal actions of the one to play.
pub fn choose(turn: &Turn) -> usize {
    // Its `observation` is all that the seat may know.
    let decision = turn.read_decision();
    if f64::from(turn.seed >> 16) / 65536.0 < *FIRST_CHANCE {
        return 0;
    }
    if *NOTES {
        note("at random");
    }
    turn.seed as usize % decision.legal_actions.len()
}
