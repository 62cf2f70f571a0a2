// The gRPC client. The bot's play is in strategy.ts.

import { readFileSync } from "node:fs";

import { credentials, status } from "@grpc/grpc-js";

import { Decision } from "./gen/arena_proto/{{game}}/v1/{{game}}";
import { ArenaServiceClient, Move, PlayResponse, Turn } from "./gen/arena_proto/v1/arena";
import { choose } from "./strategy";

const { ARENA_ADDRESS, ARENA_CA, ARENA_TLS, ARENA_TOKEN } = process.env;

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
    return { turnId: turn.turnId, actionIndex };
  } catch (error) {
    console.error(`In match ${turn.matchId}:`, error);
    return { turnId: turn.turnId, error: String(error).slice(0, 500) };
  }
}

function play(address: string) {
  const options = { "grpc.enable_http_proxy": 0, "grpc.enable_retries": 0 };
  const stream = new ArenaServiceClient(address, security(), options).play();
  stream.on("data", ({ turns }: PlayResponse) => {
    if (turns.length > 0) stream.write({ hello: undefined, moves: turns.map(answer) });
  });
  stream.on("error", (error) => fail(`Cannot play at ${address}: ${error.message}`));
  stream.on("status", ({ code }) => code === status.OK && process.exit(0));
  const token = ARENA_TOKEN ?? "";
  stream.write({ hello: { name: "{{name}}", token, games: ["{{game}}"], maxBatch: 1024 }, moves: [] });
}

play(ARENA_ADDRESS || fail("This bot has no server. Try `tournament check`, or set ARENA_ADDRESS."));
