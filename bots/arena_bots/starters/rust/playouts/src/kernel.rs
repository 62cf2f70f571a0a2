//! The game's rules, for looking ahead: a safe face on the C in kernel/.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::{ptr, sync::Once};

/// Decides guesses, chance and random play. One seed always gives the same luck.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Luck {
    seed: u64,
    /// Always null: only the referee's luck is keyed.
    keyed: *const c_void,
}

// SAFETY: its pointer is null.
unsafe impl Send for Luck {}

impl Luck {
    pub fn new(seed: u64) -> Self {
        Self { seed, keyed: ptr::null() }
    }

    /// Draws a number from 0 to `stop - 1`, as `arena_randrange` does.
    pub fn below(&mut self, stop: usize) -> usize {
        let stop = u32::try_from(stop).ok().filter(|&stop| stop > 0).expect("stop is out of range");
        self.seed = self.seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.seed ^ self.seed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((((mixed ^ mixed >> 31) >> 32) * u64::from(stop)) >> 32) as usize
    }
}

/// A seat's means over some playouts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// From 1 for a sole win to -1 for a sole last place.
    pub reward: f64,
    /// Its score less that of another seat.
    pub lead: f64,
}

/// How a match ended, by seat. Rank 1 is first, and ties share a rank.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchResult {
    pub ranks: Vec<i32>,
    pub scores: Vec<i32>,
}

/// A whole state in which a seat is to move, or the match is over.
///
/// An action is named by its place among the legal ones, and any other number panics.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Position([u64; 64]);

// SAFETY, of every call below: only the kernel makes a Position, after `arena_set_up`; indices are
// checked; and each buffer has the size that kernel.h asks for.
impl Position {
    /// Reads a turn's serialised decision. What the seat cannot see is arbitrary until `guess`.
    pub fn of_decision(bytes: &[u8]) -> Option<Self> {
        static SET_UP: Once = Once::new();
        SET_UP.call_once(|| unsafe { arena_set_up() });
        let mut read = Self([0; 64]);
        unsafe { arena_read_decision(&mut read, bytes.as_ptr(), bytes.len()) }.then_some(read)
    }

    pub fn players(&self) -> usize {
        unsafe { arena_players(self) as usize }
    }

    /// The seat to move, or `None` once the match is over.
    pub fn seat(&self) -> Option<usize> {
        unsafe { arena_actor(self) }.try_into().ok()
    }

    /// The number of legal actions; 0 once the match is over.
    pub fn action_count(&self) -> usize {
        unsafe { arena_action_count(self) as usize }
    }

    /// Names an action as replays do. Unlike its index, the name is the same in every guess.
    pub fn action_text(&self, index: usize) -> String {
        let mut text = [0; 64];
        unsafe {
            arena_action_text(arena_legal_action(self, self.checked(index)), &mut text);
            CStr::from_ptr(text.as_ptr()).to_string_lossy().into_owned()
        }
    }

    /// Draws anew all that the seat to move cannot see.
    #[must_use]
    pub fn guess(mut self, luck: &mut Luck) -> Self {
        let seat = self.seat().expect("the match is over, so there is nothing to guess");
        unsafe { arena_sample_state(&mut self, seat as c_int, luck) };
        self
    }

    /// Returns the position after this action and any chance that follows.
    #[must_use]
    pub fn play(mut self, index: usize, luck: &mut Luck) -> Self {
        let index = self.checked(index);
        unsafe { arena_play(&mut self, index, luck) };
        self
    }

    /// Plays at random to the end, if the match is not over yet.
    pub fn play_out(mut self, luck: &mut Luck) -> MatchResult {
        let mut result = [[0; 8]; 2];
        unsafe {
            arena_play_out(&mut self, luck);
            arena_result(&self, &mut result);
        }
        let [ranks, scores] = result.map(|by_seat| by_seat[..self.players()].to_vec());
        MatchResult { ranks, scores }
    }

    /// Plays out each of these actions `count` times, and returns the mover's means.
    ///
    /// Each playout starts from a fresh guess. The actions are tried on the same guesses and luck.
    pub fn playouts(&self, count: usize, indices: &[usize], luck: &mut Luck) -> Vec<Outcome> {
        let count = u32::try_from(count).ok().filter(|&n| n > 0).expect("count is out of range");
        let indices: Vec<u32> = indices.iter().map(|&index| self.checked(index)).collect();
        let length = indices.len().try_into().expect("too many indices");
        let mut totals = vec![[0; 2]; indices.len()];
        unsafe { arena_playouts(self, indices.as_ptr(), length, count, luck, totals.as_mut_ptr()) };
        let mean = |total| total as f64 / (f64::from(count) * (self.players() - 1) as f64);
        let outcome = |[reward, lead]: [i64; 2]| Outcome { reward: mean(reward), lead: mean(lead) };
        totals.into_iter().map(outcome).collect()
    }

    fn checked(&self, index: usize) -> u32 {
        let count = self.action_count();
        assert!(index < count, "index {index} is not legal: this position has {count} actions");
        index as u32
    }
}

unsafe extern "C" {
    fn arena_set_up();
    fn arena_read_decision(state: &mut Position, data: *const u8, size: usize) -> bool;
    fn arena_players(state: &Position) -> c_int;
    fn arena_actor(state: &Position) -> c_int;
    fn arena_action_count(state: &Position) -> u32;
    fn arena_legal_action(state: &Position, index: u32) -> u64;
    fn arena_action_text(action: u64, text: &mut [c_char; 64]);
    fn arena_sample_state(state: &mut Position, seat: c_int, luck: &mut Luck);
    fn arena_play(state: &mut Position, index: u32, luck: &mut Luck) -> bool;
    fn arena_play_out(state: &mut Position, luck: &mut Luck);
    fn arena_result(state: &Position, ranks_and_scores: &mut [[i32; 8]; 2]);
    fn arena_playouts(
        state: &Position,
        indices: *const u32,
        count: u32,
        playouts: u32,
        luck: &mut Luck,
        totals: *mut [i64; 2],
    ) -> bool;
}
