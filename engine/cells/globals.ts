import { F, SparkSession, StorageLevel, Window } from "../api/index.ts";
import type { Ambient } from "./variables.ts";

export function constant(value: unknown): Ambient {
  return { get: () => value, peek: () => value };
}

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
  F: constant(F),
  Window: constant(Window),
  StorageLevel: constant(StorageLevel),
  SparkSession: constant(SparkSession),
};
