// The gRPC client. The bot's play is in strategy.ts.

import { readFileSync } from "node:fs";

import { ChannelOptions, connectivityState, credentials, status } from "@grpc/grpc-js";

import { playByHand } from "./by_hand";
import { Decision } from "./gen/arena_proto/{{game}}/v1/{{game}}";
import { ArenaServiceClient, Hello, Move, PlayResponse, Turn } from "./gen/arena_proto/v1/arena";
import { takeNote } from "./params";
import { choose } from "./strategy";

const { ARENA_ADDRESS, ARENA_CA, ARENA_OWNER, ARENA_PARAMS, ARENA_TLS, ARENA_TOKEN } = process.env;
const CONNECT_MS = 30_000;

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

function security() {
  if (ARENA_CA) return credentials.createSsl(readFileSync(ARENA_CA));
  return ARENA_TLS === "1" ? credentials.createSsl() : credentials.createInsecure();
}

/** An exception in the strategy costs one match, and the bot plays on. */
function answer(turn: Turn): Move {
  try {
    const { observation, legalActions } = Decision.decode(turn.decision!.value);
    const actionIndex = choose(observation!, legalActions, turn);
    if (!Number.isInteger(actionIndex) || !(actionIndex in legalActions)) {
      throw new RangeError(`choose returned ${actionIndex} for ${legalActions.length} actions`);
    }
    return { turnId: turn.turnId, actionIndex, note: takeNote() };
  } catch (error) {
    console.error(`In match ${turn.matchId}:`, error);
    return { turnId: turn.turnId, error: String(error).slice(0, 500), note: takeNote() };
  }
}

/** Makes one call to the server, and calls `heard` whenever the server sends something. */
async function play(address: string, more: ChannelOptions = {}, heard = () => {}) {
  const options = { "grpc.enable_http_proxy": 0, "grpc.enable_retries": 0, ...more };
  const client = new ArenaServiceClient(address, security(), options);
  const stream = client.play();
  // The library would wait for ever for a server that takes the connection and says nothing.
  const opening = setTimeout(() => {
    const state = client.getChannel().getConnectivityState(false);
    if (state === connectivityState.CONNECTING) stream.cancel();
  }, CONNECT_MS);
  stream.on("data", ({ turns }: PlayResponse) => {
    heard();
    if (turns.length > 0) stream.write({ hello: undefined, moves: turns.map(answer) });
  });
  const hello = { name: "{{name}}", token: ARENA_TOKEN, games: ["{{game}}"], maxBatch: 1024 };
  stream.write({ hello: Hello.create(hello), moves: [] });
  try {
    await new Promise<void>((resolve, reject) => {
      stream.on("error", reject);
      stream.on("status", ({ code }) => code === status.OK && resolve());
    });
  } finally {
    clearTimeout(opening);
    client.close();
  }
}

const address =
  ARENA_ADDRESS || fail("This bot has no server. Try `tournament check`, or set ARENA_ADDRESS.");
if (!ARENA_PARAMS) {
  console.error("ARENA_PARAMS is not set, so the fallbacks in {{strategy_file}} hold, and not bot.yaml.");
}
(ARENA_OWNER ? play(address) : playByHand(address, play)).then(
  () => process.exit(0),
  (error) => fail(`Cannot play at ${address}: ${error.message}`),
);
