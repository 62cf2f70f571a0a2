//! The parameters that bot.yaml declares, and notes on moves.

use std::{cell::Cell, process};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

thread_local! {
    /// The note on the move that is being chosen.
    pub static NOTED: Cell<String> = Cell::default();
}

/// Attaches a short text to the move that `choose` is about to return. Replays show it.
pub fn note(text: impl AsRef<str>) {
    NOTED.set(text.as_ref().chars().take(200).collect());
}

/// Returns a parameter's value, or the fallback if a person starts the bot without it.
pub fn param<T: DeserializeOwned>(name: &str, fallback: T) -> T {
    let text = crate::setting("ARENA_PARAMS").unwrap_or("{}".into());
    serde_json::from_str::<Map<String, Value>>(&text)
        .and_then(|mut given| given.remove(name).map_or(Ok(fallback), serde_json::from_value))
        .unwrap_or_else(|error| {
            eprintln!("Cannot read {name} from ARENA_PARAMS: {error}");
            process::exit(1)
        })
}
