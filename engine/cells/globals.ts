import { F, SparkSession, StorageLevel, Window } from "../api/index.ts";
import { refusals } from "../closure/sendable.ts";
import type { Ambient } from "./variables.ts";

function constant(value: unknown): Ambient {
  return { get: () => value, peek: () => value };
}

/** Without this, a task that named the value would try to take the whole engine along. */
export function driverOnly(value: object, refusal: string): Ambient {
  refusals.set(value, refusal);
  return constant(value);
}

const BUILDS_COLUMNS = "It builds columns on the driver. A task sees plain values, so use JavaScript on them.";

/** Starts one if there is none. */
export function activeSession(): SparkSession {
  return SparkSession.getActiveSession() ?? SparkSession.builder.getOrCreate();
}

export async function stopSession(): Promise<void> {
  await SparkSession.getActiveSession()?.stop();
}

export const SESSION_GLOBALS: Readonly<Record<string, Ambient>> = {
  spark: { get: activeSession, peek: () => SparkSession.getActiveSession() },
  sc: { get: () => activeSession().sparkContext, peek: () => SparkSession.getActiveSession()?.sparkContext },
  F: driverOnly(F, BUILDS_COLUMNS),
  Window: driverOnly(Window, BUILDS_COLUMNS),
  StorageLevel: constant(StorageLevel),
  SparkSession: driverOnly(SparkSession, "A session exists only on the driver."),
};
