import type { ReactNode } from "react";
import type { RunId } from "../../engine/events/events.ts";
import { type EngineState, summarize } from "../../engine/events/state/index.ts";

export interface InspectorProps {
  readonly state: EngineState;
  /** What to call each run on the timeline, such as "Cell 2". */
  readonly runTitles?: Readonly<Record<RunId, string>>;
}

/** The panel beside the notebook. It fills its parent and scrolls by itself. */
export function Inspector({ state }: InspectorProps): ReactNode {
  return <p>{summarize(state)}</p>;
}
