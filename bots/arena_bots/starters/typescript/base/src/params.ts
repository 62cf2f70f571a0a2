// The parameters that bot.yaml declares, and notes on moves.

let noted = "";

/** Attaches a short text to the move that `choose` is about to return. Replays show it. */
export function note(text: string) {
  noted = [...text].slice(0, 200).join("");
}

/** Returns the note on the move that has been chosen, and forgets it. */
export function takeNote(): string {
  const text = noted;
  noted = "";
  return text;
}

/** Returns a parameter's value, or the fallback if a person starts the bot without it. */
export function param(name: string, fallback: number): number;
export function param(name: string, fallback: boolean): boolean;
export function param(name: string, fallback: string): string;
export function param(name: string, fallback: unknown): unknown {
  try {
    const given = JSON.parse(process.env.ARENA_PARAMS || "{}");
    const value = name in given ? given[name] : fallback;
    if (typeof value !== typeof fallback) throw new TypeError(`it is not a ${typeof fallback}`);
    return value;
  } catch (error) {
    console.error(`Cannot read ${name} from ARENA_PARAMS: ${error}`);
    process.exit(1);
  }
}
