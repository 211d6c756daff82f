// Jupyter's keys.
import type { KeyboardEvent } from "react";
import type { LiveCell } from "../../../engine/events/notebook/edits.ts";
import type { CellActions } from "./cell-actions.ts";

export interface Binding {
  readonly keys: readonly string[];
  readonly meaning: string;
  act(actions: CellActions, cell: LiveCell): void;
}

/** These work in the editor too. */
export const RUN_KEYS: readonly Binding[] = [
  {
    keys: ["Shift+Enter"],
    meaning: "Run, and go to the next cell",
    act(actions, cell) {
      actions.run(cell.id);
      actions.advance(cell);
    },
  },
  {
    keys: ["Ctrl+Enter"],
    meaning: "Run",
    act(actions, cell) {
      actions.run(cell.id);
      if (cell.kind === "markdown") actions.focus(cell.id, "select");
    },
  },
];

/** These work when the cell itself has the focus, as it does after Escape. */
export const COMMAND_KEYS: readonly Binding[] = [
  { keys: ["Enter"], meaning: "Edit", act: (actions, { id }) => actions.focus(id, "edit") },
  {
    keys: ["↑", "K"],
    meaning: "Previous cell",
    act: (actions, { id }) => actions.focus(actions.neighbour(id, -1)?.id, "select"),
  },
  {
    keys: ["↓", "J"],
    meaning: "Next cell",
    act: (actions, { id }) => actions.focus(actions.neighbour(id, 1)?.id, "select"),
  },
  { keys: ["Alt+↑"], meaning: "Move up", act: (actions, { id }) => actions.move(id, -1) },
  { keys: ["Alt+↓"], meaning: "Move down", act: (actions, { id }) => actions.move(id, 1) },
  {
    keys: ["A"],
    meaning: "Add a cell above",
    act: (actions, { id }) => actions.insert("typescript", actions.neighbour(id, -1)?.id ?? null),
  },
  { keys: ["B"], meaning: "Add a cell below", act: (actions, { id }) => actions.insert("typescript", id) },
  { keys: ["Y"], meaning: "Change to TypeScript", act: (actions, { id }) => actions.setKind(id, "typescript") },
  { keys: ["Q"], meaning: "Change to SQL", act: (actions, { id }) => actions.setKind(id, "sql") },
  { keys: ["M"], meaning: "Change to Markdown", act: (actions, { id }) => actions.setKind(id, "markdown") },
  { keys: ["D D"], meaning: "Delete", act: (actions, cell) => actions.delete(cell) },
  { keys: ["Z"], meaning: "Undo a deletion", act: (actions) => actions.undoDelete() },
];

const KEY_NAMES: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓" };

/** A key press as the tables spell it. Command counts as Ctrl. */
export function spell({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}
