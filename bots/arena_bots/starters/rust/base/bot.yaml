games: [{{game}}]
build: cargo build --release --target-dir target
command: ./target/release/bot
# A league gives the bot only these. Add each file or folder that it opens as it plays.
include: [target/release/bot]
