import type { EngineEvent } from "../../engine/events/events.ts";
import type { Change, NotebookState } from "../../engine/events/notebook/state.ts";

/** An open notebook, as the parts that work on it see it. */
export interface StateOwner {
  readonly state: NotebookState;
  /** Applies a change and tells every tab. */
  commit(change: Change): void;
  record(events: readonly EngineEvent[]): void;
}
