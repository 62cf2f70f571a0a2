//! Your bot. kernel.rs has the rules, and what it sees is described in
//! proto/{{schema}}.proto.

use std::sync::LazyLock;

use crate::arena::Turn;
use crate::kernel::{Luck, Position};
use crate::params::{note, param};

/// Playouts for one move. A fixed number, unlike a clock, lets a seeded league repeat.
static PLAYOUTS: LazyLock<usize> = LazyLock::new(|| param("playouts", 2000));
/// Winning is what counts, but the lead tells a sure win from a lucky one.
static LEAD_WEIGHT: LazyLock<f64> = LazyLock::new(|| param("lead_weight", 0.25));
static NOTES: LazyLock<bool> = LazyLock::new(|| param("notes", false));

/// Returns the place among the legal actions of the one to play.
///
/// It plays each action out at random, drops the worse half, and repeats until one is left.
pub fn choose(turn: &Turn) -> usize {
    // Its `observation` is all that the seat may know.
    let decision = turn.read_decision();
    let position = Position::of_decision(turn.decision_bytes()).expect("impossible decision");
    let mut luck = Luck::new(turn.seed.into());

    let mut candidates: Vec<usize> = (0..decision.legal_actions.len()).collect();
    let mut values = vec![0.0; candidates.len()];
    let rounds = candidates.len().next_power_of_two().ilog2() as usize;
    for _ in 0..rounds {
        let each = (*PLAYOUTS / rounds / candidates.len()).max(1);
        let outcomes = position.playouts(each, &candidates, &mut luck);
        for (&index, outcome) in candidates.iter().zip(outcomes) {
            // The round before had half as many playouts for each action.
            values[index] = values[index] / 2.0 + outcome.reward + *LEAD_WEIGHT * outcome.lead;
        }
        candidates.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    if *NOTES {
        note(format!("value {:.2}", values[candidates[0]]));
    }
    candidates[0]
}
