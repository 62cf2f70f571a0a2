// What a bot does when a person starts it, and not a referee: it pings, and dials again.

import { setTimeout as sleep } from "node:timers/promises";

import { ChannelOptions, ServiceError, status } from "@grpc/grpc-js";

const PING_MS = 30_000;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 5_000;
/** A call that lasts so long has reached the server, even if no turn came. */
const SETTLED_MS = 90_000;

/** Makes one call to the server, and calls `heard` whenever the server sends something. */
type Play = (address: string, options: ChannelOptions, heard: () => void) => Promise<void>;

/** Plays until the server ends the stream, refuses the bot, or stays away for too long. */
export async function playByHand(address: string, play: Play) {
  const written = process.env.ARENA_RECONNECT || "300";
  const patience = written === "inf" ? Infinity : Number(written);
  if (!(patience >= 0)) {
    throw new Error(`ARENA_RECONNECT must be a number of seconds, not ${written}`);
  }
  const options = {
    // Pings let the bot notice a line that has died without a word.
    "grpc.keepalive_time_ms": PING_MS,
    "grpc.keepalive_timeout_ms": PING_MS,
    // Or a new call would sit out the back-off of an earlier one that failed.
    "grpc.use_local_subchannel_pool": 1,
  };
  let brokeAt: number | undefined;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    let connected = false;
    const dialled = performance.now();
    try {
      return await play(address, options, () => (connected = true));
    } catch (thrown) {
      const error = thrown as ServiceError;
      // After a break, the server may hold this bot's own dead line for a while.
      const ownLine = error.code === status.ALREADY_EXISTS && brokeAt !== undefined;
      if (!ownLine && !mayPass(error)) throw error;
      if (connected || performance.now() - dialled > SETTLED_MS || brokeAt === undefined) {
        [brokeAt, pause] = [performance.now(), FIRST_PAUSE_MS];
        if (patience > 0) {
          console.error(`No line to ${address} (${error.message}). Trying for ${written} s.`);
        }
      }
      if ((performance.now() - brokeAt) / 1000 >= patience) throw error;
    }
    await sleep(pause * (0.5 + Math.random() / 2));
  }
}

/** Says whether dialling again may help. It does not with a wrong setting of TLS. */
function mayPass({ code, message }: ServiceError): boolean {
  const lost = code === status.UNAVAILABLE || code === status.CANCELLED;
  return lost && !/certificate|wrong version number/i.test(message);
}
