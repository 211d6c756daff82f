import type { HTMLAttributes, KeyboardEvent, ReactNode } from "react";

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const tiles = [...event.currentTarget.querySelectorAll("button")];
  const at = tiles.findIndex((tile) => tile === event.target);
  const targets: Partial<Record<string, number>> = {
    ArrowLeft: at - 1,
    ArrowUp: at - 1,
    ArrowRight: at + 1,
    ArrowDown: at + 1,
    Home: 0,
    End: tiles.length - 1,
  };
  const target = targets[event.key];
  if (target === undefined) return;
  event.preventDefault();
  tiles[target]?.focus();
}

/** Tiles that share one Tab stop. */
export function TileGroup(props: HTMLAttributes<HTMLDivElement>): ReactNode {
  return <div {...props} role="toolbar" tabIndex={-1} onKeyDown={moveFocus} />;
}
