games: [{{game}}]
build: cargo build --release --target-dir target
command: ./target/release/bot
include: [target/release/bot]
