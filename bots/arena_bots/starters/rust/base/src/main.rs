//! The gRPC client. The bot's play is in strategy.rs.

mod by_hand;
{{#kernel}}
pub mod kernel;
{{/kernel}}
pub mod params;
mod strategy;

use std::{env, error::Error, fs, panic, process::ExitCode, time::Duration};

use prost::Message;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

use arena::{Hello, Move, PlayRequest, Turn, arena_service_client::ArenaServiceClient};

pub mod arena {
    tonic::include_proto!("arena_proto.v1");
}

pub mod game {
    tonic::include_proto!("{{package}}");
}

type Failure = Box<dyn Error>;

fn main() -> ExitCode {
    let Some(address) = setting("ARENA_ADDRESS") else {
        eprintln!("This bot has no server. Try `tournament check`, or set ARENA_ADDRESS.");
        return ExitCode::FAILURE;
    };
    if setting("ARENA_PARAMS").is_none() {
        eprintln!("ARENA_PARAMS is not set, so the fallbacks in {{strategy_file}} hold, and not bot.yaml.");
    }
    let playing = async {
        match setting("ARENA_OWNER") {
            Some(_) => play(endpoint(&address)?, || ()).await,
            None => by_hand::play_by_hand(&address).await,
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let Err(error) = runtime.expect("cannot start Tokio").block_on(playing) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("Cannot play at {address}: {}", describe(&*error));
    ExitCode::FAILURE
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&cause| cause.source())
}

fn describe(error: &(dyn Error + 'static)) -> String {
    let texts = causes(error).map(|cause| match cause.downcast_ref::<tonic::Status>() {
        Some(status) => format!("{:?}: {}", status.code(), status.message()),
        None => cause.to_string(),
    });
    texts.collect::<Vec<_>>().join(": ")
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn endpoint(address: &str) -> Result<Endpoint, Failure> {
    let tls = if let Some(path) = setting("ARENA_CA") {
        let pem = fs::read(&path).map_err(|error| format!("ARENA_CA: {path}: {error}"))?;
        ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem))
    } else if setting("ARENA_TLS").as_deref() == Some("1") {
        ClientTlsConfig::new().with_native_roots()
    } else if address.starts_with("unix:") {
        return Ok(Endpoint::from_shared(address.to_owned())?);
    } else {
        return Ok(Endpoint::from_shared(format!("http://{address}"))?);
    };
    let tls = tls.timeout(Duration::from_secs(30));
    Ok(Endpoint::from_shared(format!("https://{address}"))?.tls_config(tls)?)
}

/// Makes one call to the server, and calls `heard` whenever the server sends something.
async fn play(endpoint: Endpoint, mut heard: impl FnMut()) -> Result<(), Failure> {
    // A whole batch fits in one frame, as it does in the default windows.
    let channel = endpoint.max_frame_size(1 << 20).connect().await?;
    let (requests, outgoing) = tokio::sync::mpsc::unbounded_channel();
    let hello = Hello {
        name: "{{name}}".into(),
        token: setting("ARENA_TOKEN").unwrap_or_default(),
        games: vec!["{{game}}".into()],
        max_batch: 1024,
        ..Default::default()
    };
    requests.send(PlayRequest { hello: Some(hello), moves: vec![] })?;
    let mut client = ArenaServiceClient::new(channel);
    let mut responses = client.play(UnboundedReceiverStream::new(outgoing)).await?.into_inner();
    while let Some(response) = responses.message().await? {
        heard();
        if !response.turns.is_empty() {
            let moves = response.turns.iter().map(answer).collect();
            // If the stream has ended, the next read says why.
            let _ = requests.send(PlayRequest { hello: None, moves });
        }
    }
    Ok(())
}

/// A panic in the strategy costs one match, and the bot plays on.
fn answer(turn: &Turn) -> Move {
    use arena::r#move::Answer;
    let answer = match panic::catch_unwind(|| strategy::choose(turn)) {
        Ok(index) => Answer::ActionIndex(index.try_into().unwrap_or(u32::MAX)),
        Err(cause) => {
            eprintln!("That was in match {}.", turn.match_id);
            let text = cause.downcast_ref::<String>().map(String::as_str);
            let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("panic");
            Answer::Error(text.chars().take(500).collect())
        }
    };
    Move { turn_id: turn.turn_id, answer: Some(answer), note: params::NOTED.take() }
}

impl Turn {
    /// Decodes the observation and the legal actions.
    pub fn read_decision(&self) -> game::Decision {
        game::Decision::decode(self.decision_bytes()).expect("cannot decode the decision")
    }

    /// The same, as the referee serialised them.
    pub fn decision_bytes(&self) -> &[u8] {
        &self.decision.as_ref().expect("the turn has no decision").value
    }
}
