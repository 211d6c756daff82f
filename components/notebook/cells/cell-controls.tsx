import { ArrowDown, ArrowUp, Pencil, Play, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { LiveCell, Run } from "../../../engine/events/notebook/edits.ts";
import { Button, IconButton } from "../../widgets/button.tsx";
import { Menu, MenuChoice } from "../../widgets/menu.tsx";
import { type Status, StatusIcon } from "../../widgets/status-icon.tsx";
import type { CellActions } from "./cell-actions.ts";
import styles from "./cell-view.module.css";
import { KIND_NAMES, OFFERED_KINDS } from "./kinds.ts";

export type CellStatus = Run["status"] | "queued" | "idle";

interface ControlProps {
  readonly cell: LiveCell;
  readonly actions: CellActions;
}

const ICONS: Record<Exclude<CellStatus, "idle">, Status> = {
  queued: "waiting",
  running: "busy",
  stopping: "busy",
  succeeded: "good",
  failed: "bad",
  cancelled: "stopped",
};

/** The run's number and state. Under the pointer, and before any run, the state is a Run button. */
export function Gutter({ cell, actions, status }: ControlProps & { readonly status: CellStatus }): ReactNode {
  const isEdited = cell.run !== null && cell.run.source !== cell.source;
  return (
    <div className={styles.gutter}>
      {cell.executionCount !== null && (
        <span className={styles.count} title={isEdited ? "Edited since it ran" : undefined}>
          {cell.executionCount}
          {isEdited && "*"}
        </span>
      )}
      <Button
        look="quiet"
        small
        data-icon
        className={styles.run}
        aria-label="Run cell"
        title="Run cell (Ctrl+Enter)"
        onClick={() => actions.run(cell.id)}
      >
        {status !== "idle" && <StatusIcon status={ICONS[status]} />}
        <Play size={11} fill="currentColor" className={styles.play} />
      </Button>
    </div>
  );
}

export function Toolbar({ cell, actions }: ControlProps): ReactNode {
  const { id, kind } = cell;
  return (
    <div className={styles.toolbar}>
      {kind === "markdown" && (
        <IconButton small icon={Pencil} label="Edit" shortcut="Enter" onClick={() => actions.focus(id, "edit")} />
      )}
      <IconButton small icon={ArrowUp} label="Move up" shortcut="Alt+↑" onClick={() => actions.move(id, -1)} />
      <IconButton small icon={ArrowDown} label="Move down" shortcut="Alt+↓" onClick={() => actions.move(id, 1)} />
      <IconButton small icon={Plus} label="Add below" shortcut="B" onClick={() => actions.insert("typescript", id)} />
      <IconButton small icon={Trash2} label="Delete" shortcut="D D" onClick={() => actions.delete(cell)} />
    </div>
  );
}

export function KindMenu({ cell, actions }: ControlProps): ReactNode {
  const name = KIND_NAMES[cell.kind];
  const trigger = (
    <Button look="quiet" small className={styles.kind} aria-label={`Cell type: ${name}`}>
      {name}
    </Button>
  );
  return (
    <div className={styles.kindColumn}>
      <Menu trigger={trigger}>
        <MenuChoice
          value={cell.kind}
          options={OFFERED_KINDS}
          labelOf={(kind) => KIND_NAMES[kind]}
          onChange={(kind) => actions.setKind(cell.id, kind)}
        />
      </Menu>
    </div>
  );
}
