// The checks that rewritten code calls on the driver.
import { Column } from "../api/column.ts";
import { currentScope } from "../host/run-scope.ts";
import { CHECKS_KEY } from "./rewrite/module.ts";

const PRESENCE = " To ask whether a variable holds a column, compare it with undefined or null.";
const FIXES: Readonly<Record<string, string>> = {
  "&&": "Write a.and(b).",
  "||": "Write a.or(b), or a ?? b for a default.",
  "!": `Write a.not().${PRESENCE}`,
  "?:": `Write F.when(a, x).otherwise(y).${PRESENCE}`,
  if: `Filter by it, or write F.when(a, x).otherwise(y).${PRESENCE}`,
  "===": "Write a.equalTo(b).",
  "==": "Write a.equalTo(b).",
  "!==": "Write a.notEqual(b).",
  "!=": "Write a.notEqual(b).",
};

function operand(value: unknown, operator: string): unknown {
  if (!(value instanceof Column)) return value;
  throw new TypeError(`JavaScript's \`${operator}\` does not work on a Column. ${FIXES[operator]}`);
}

function resume(value?: unknown): unknown {
  currentScope().signal.throwIfAborted();
  return value;
}

const LOOK_EVERY_MS = 20;
const MAX_STRIDE = 256;
/** How many turns of a loop pass between readings of the clock. Slow loops read it at every turn. */
const pace = { countdown: 1, stride: 1, readAt: 0, lookedAt: 0 };
let whileBusy = (): void => {};

/** `work` is called every few milliseconds from inside a long loop, when timers and messages cannot run. */
export function setBusyWork(work: () => void): void {
  whileBusy = work;
}

function loop(value?: unknown): unknown {
  if (--pace.countdown <= 0) readClock();
  return value;
}

function readClock(): void {
  const now = performance.now();
  pace.stride = now - pace.readAt < 1 ? Math.min(pace.stride * 2, MAX_STRIDE) : 1;
  pace.readAt = now;
  if (now - pace.lookedAt >= LOOK_EVERY_MS) {
    whileBusy();
    // The clock stays due if this throws, so a loop that catches the error is stopped again at its next turn.
    resume();
    pace.lookedAt = now;
  }
  pace.countdown = pace.stride;
}

export const checks = { operand, loop, resume };

/** Local modules find them here. */
Reflect.set(globalThis, Symbol.for(CHECKS_KEY), checks);
