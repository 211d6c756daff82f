import { type DOMAttributes, type KeyboardEvent, useRef } from "react";
import type { LiveCell } from "../../../engine/events/notebook/edits.ts";
import type { CellActions } from "./cell-actions.ts";
import { type Binding, COMMAND_KEYS, RUN_KEYS, spell } from "./keys.ts";

/** The longest pause within a sequence such as D D. */
const SEQUENCE_TIME = 800;

type KeyHandlers = Pick<DOMAttributes<HTMLElement>, "onKeyDown" | "onKeyDownCapture">;

export function useCellKeys(actions: CellActions, cell: LiveCell): KeyHandlers {
  const previous = useRef({ key: "", time: 0 });

  function act(event: KeyboardEvent, bindings: readonly Binding[], ...spellings: string[]): void {
    const binding = bindings.find(({ keys }) => keys.some((key) => spellings.includes(key)));
    if (binding === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    binding.act(actions, cell);
  }

  return {
    // On the way down, or Monaco would take these for a new line.
    onKeyDownCapture: (event) => act(event, RUN_KEYS, spell(event)),
    onKeyDown(event) {
      const key = spell(event);
      if (event.target !== event.currentTarget) {
        if (key === "Escape" && !event.defaultPrevented) actions.focus(cell.id, "select");
        return;
      }
      const continues = !event.repeat && event.timeStamp - previous.current.time < SEQUENCE_TIME;
      const sequence = continues ? `${previous.current.key} ${key}` : key;
      previous.current = { key, time: event.timeStamp };
      act(event, COMMAND_KEYS, key, sequence);
    },
  };
}
