import type { ReactNode } from "react";
import type { RunId } from "../../engine/events/events.ts";
import type { EngineState } from "../../engine/events/state/index.ts";

export interface CellActivityProps {
  readonly state: EngineState;
  readonly runId: RunId;
}

/** What a cell's run made the engine do. It draws nothing for a run without jobs. */
export function CellActivity({ state, runId }: CellActivityProps): ReactNode {
  const run = state.runs.findLast((known) => known.runId === runId);
  return run && <p>{run.numStages} stages</p>;
}
