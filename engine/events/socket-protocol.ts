// What the page and the server say to each other. A socket belongs to one tab and one notebook:
// /socket?notebook=NAME&tab=ID
import type { EngineEvent } from "./events.ts";
import type { Edit } from "./notebook/edits.ts";
import type { Change, NotebookState } from "./notebook/state.ts";
import type { EngineState } from "./state/index.ts";

/** The longest text of a cell, in characters. */
export const MAX_SOURCE_LENGTH = 1_000_000;
/** The server sends something at least this often, so a longer silence means a dead socket. */
export const HEARTBEAT_INTERVAL = 5000;

export type Command =
  | { readonly type: "run"; readonly cellIds: readonly string[] }
  | { readonly type: "preview"; readonly cellId: string; readonly handle: string }
  | { readonly type: "stop" }
  | { readonly type: "restart"; readonly conf: Readonly<Record<string, string>> }
  | { readonly type: "dismissNotice" };

/** `seq` counts a tab's edits from 1, so that one sent twice is applied once. */
export type ToServer = Command | { readonly type: "edit"; readonly seq: number; readonly edit: Edit };

export type FromServer =
  /** Comes first. `seq` is the last of this tab's edits that it includes. */
  | { readonly type: "snapshot"; readonly notebook: NotebookState; readonly view: EngineState; readonly seq: number }
  | { readonly type: "changes"; readonly changes: readonly Change[] }
  | { readonly type: "events"; readonly events: readonly EngineEvent[] }
  | { readonly type: "heartbeat" }
  /** The server did not act on a message. */
  | { readonly type: "refused"; readonly message: string }
  /** Comes instead of a snapshot. */
  | { readonly type: "cannotOpen"; readonly message: string };

/** The answer to GET /api/notebooks. POST takes `NewNotebook` and answers `{ name }`. */
export interface FolderListing {
  readonly folder: string;
  /** Paths within the folder, the most recently changed first. */
  readonly notebooks: readonly string[];
}

export type NewNotebook = { readonly template: "blank"; readonly title: string } | { readonly template: "welcome" };
