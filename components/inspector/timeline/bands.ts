// The layers of the memory chart, from the bottom: each dataset, the rest of what is stored, unrolling, and execution.
import type { Sample } from "../../../engine/events/state/index.ts";

/** An RDD id, or one of the layers on top. */
export type BandId = number | "other" | "unrolling" | "execution";

export const BAND_NAMES = { other: "other blocks", unrolling: "unrolling", execution: "execution" };

export interface Layer {
  readonly id: BandId;
  readonly bottom: number;
  readonly top: number;
}

export function datasetsIn(samples: readonly Sample[]): number[] {
  const distinct = new Set(samples.map((sample) => sample.cached));
  const ids = new Set([...distinct].flatMap((cached) => Object.keys(cached).map(Number)));
  return [...ids].sort((a, b) => a - b);
}

export function layersOf(sample: Sample, rddIds: readonly number[]): Layer[] {
  let cached = 0;
  const layers: Layer[] = rddIds.map((id) => {
    const bottom = cached;
    cached += sample.cached[id] ?? 0;
    return { id, bottom, top: cached };
  });
  const { storage } = sample;
  const stored = storage - sample.unrolling;
  layers.push({ id: "other", bottom: cached, top: stored });
  layers.push({ id: "unrolling", bottom: stored, top: storage });
  layers.push({ id: "execution", bottom: storage, top: storage + sample.execution });
  return layers;
}
