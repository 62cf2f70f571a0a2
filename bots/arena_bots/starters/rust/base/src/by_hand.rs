//! What a bot does when a person starts it, and not a referee: it pings, and dials again.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};
use std::{error::Error, io};

use tonic::{Code, Status};

use crate::{Failure, causes, describe, endpoint, play, setting};

const PING: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A call that lasts so long has reached the server, even if no turn came.
const SETTLED: Duration = Duration::from_secs(90);

/// Plays until the server ends the stream, refuses the bot, or stays away for too long.
pub async fn play_by_hand(address: &str) -> Result<(), Failure> {
    let written = setting("ARENA_RECONNECT").unwrap_or("300".into());
    let Some(patience) = written.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0) else {
        return Err(format!("ARENA_RECONNECT must be a number of seconds, not {written:?}").into());
    };
    // Pings let the bot notice a line that has died without a word.
    let endpoint = endpoint(address)?
        .connect_timeout(PING)
        .http2_keep_alive_interval(PING)
        .keep_alive_timeout(PING)
        .keep_alive_while_idle(true);
    let (mut broke_at, mut pause) = (None, FIRST_PAUSE);
    loop {
        let (mut connected, dialled) = (false, Instant::now());
        let Err(error) = play(endpoint.clone(), || connected = true).await else {
            return Ok(());
        };
        // After a break, the server may hold this bot's own dead line for a while.
        let in_use = error.downcast_ref().map(Status::code) == Some(Code::AlreadyExists);
        if !(in_use && broke_at.is_some() || may_pass(&*error)) {
            return Err(error);
        }
        if connected || dialled.elapsed() > SETTLED || broke_at.is_none() {
            (broke_at, pause) = (Some(Instant::now()), FIRST_PAUSE);
            if patience > 0.0 {
                eprintln!("No line to {address} ({}). Trying for {written} s.", describe(&*error));
            }
        }
        if broke_at.is_some_and(|time| time.elapsed().as_secs_f64() >= patience) {
            return Err(error);
        }
        let chance = RandomState::new().hash_one(()) as f64 / u64::MAX as f64;
        tokio::time::sleep(pause.mul_f64(0.5 + chance / 2.0)).await;
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}

/// Says whether dialling again may help. It does not with a wrong setting of TLS.
fn may_pass(error: &(dyn Error + 'static)) -> bool {
    let mut io_errors = causes(error).filter_map(|cause| cause.downcast_ref::<io::Error>());
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::InvalidData) {
        return false;
    }
    // A status that the server has sent has no source.
    error.downcast_ref::<Status>().is_none_or(|status| {
        status.source().is_some() || matches!(status.code(), Code::Unavailable | Code::Cancelled)
    })
}
