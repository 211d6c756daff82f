// What the server and a notebook's driver process say to each other.
import type { EngineEvent, RunId } from "./events.ts";
import type { Output } from "./output.ts";

export type RunOutcome = "succeeded" | "failed" | "cancelled";

export type Work =
  | {
      readonly kind: "cell";
      readonly language: "typescript" | "sql";
      readonly source: string;
      /** What error traces call the cell, such as "Cell 3". */
      readonly title: string;
    }
  | { readonly kind: "preview"; readonly handle: string };

export type ToDriver =
  /** Sent once, first. The driver moves into `folder` and starts its cluster. */
  | {
      readonly type: "start";
      readonly folder: string;
      readonly conf: Readonly<Record<string, string>>;
      /** A busy driver hears no messages, so the server also writes the id of a cancelled run to this file. */
      readonly stopFile?: string;
    }
  /** The server sends one run at a time. */
  | { readonly type: "run"; readonly runId: RunId; readonly work: Work }
  | { readonly type: "cancel"; readonly runId: RunId };

/** The driver stops its cluster and exits when the channel closes. */
export type FromDriver =
  | { readonly type: "ready" }
  | { readonly type: "startFailed"; readonly message: string }
  | { readonly type: "events"; readonly events: readonly EngineEvent[] }
  /** May follow the run's end, when a timer that it set prints or fails. */
  | { readonly type: "outputs"; readonly runId: RunId; readonly outputs: readonly Output[] }
  /** Follows all of the run's outputs and events. */
  | { readonly type: "runEnded"; readonly runId: RunId; readonly outcome: RunOutcome };
