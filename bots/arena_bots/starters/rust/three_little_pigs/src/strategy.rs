//! Your bot. The types are described in
//! proto/arena_proto/three_little_pigs/v1/three_little_pigs.proto.

use crate::arena::Turn;
use crate::game::{Action, Observation, Part, action::Kind};

/// Returns the place among the legal actions of the one to play.
pub fn choose(turn: &Turn) -> usize {
    let decision = turn.read_decision();
    let (observation, actions) = (&decision.observation.unwrap(), decision.legal_actions);
    (0..actions.len()).min_by_key(|&index| -value(observation, &actions[index])).unwrap()
}

/// Rerolls lone dice, buys roofs first and then the best material, and blows at the tallest house.
fn value(observation: &Observation, action: &Action) -> i32 {
    match &action.kind {
        Some(Kind::Reroll(reroll)) => {
            reroll.dice.iter().map(|&die| if is_lone(observation, die) { 1 } else { -1 }).sum()
        }
        Some(Kind::Build(build)) => {
            build.material + if build.part() == Part::Roof { 10 } else { 0 }
        }
        Some(Kind::Blow(blow)) => {
            observation.players[blow.seat as usize].houses[blow.house as usize].tiles.len() as i32
        }
        _ => 0,
    }
}

fn is_lone(observation: &Observation, die: u32) -> bool {
    let face = observation.dice[die as usize];
    observation.dice.iter().filter(|&&other| other == face).count() == 1
}
