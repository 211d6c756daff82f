import { type ReactNode, useRef, useState } from "react";
import { Button } from "../../widgets/button.tsx";
import { useShown, useStore } from "../connection/context.ts";
import { CellActions } from "./cell-actions.ts";
import styles from "./cell-list.module.css";
import { CellView } from "./cell-view.tsx";
import { KIND_NAMES, OFFERED_KINDS } from "./kinds.ts";
import { UndoToast } from "./undo-toast.tsx";
import { useFollowRun } from "./use-follow-run.ts";

export function CellList(): ReactNode {
  const store = useStore();
  const [actions] = useState(() => new CellActions(store));
  const cells = useShown(({ notebook }) => notebook.cells);
  const queue = useShown(({ notebook }) => notebook.queue);
  const scroller = useRef<HTMLElement>(null);
  useFollowRun(scroller);

  return (
    <div className={styles.pane}>
      <main ref={scroller} className={styles.scroller} aria-label="Notebook">
        <div className={styles.cells}>
          {cells.map((cell) => (
            <CellView key={cell.id} cell={cell} isQueued={queue.includes(cell.id)} actions={actions} />
          ))}
          <div className={styles.add}>
            {OFFERED_KINDS.map((kind) => (
              <Button key={kind} look="quiet" small onClick={() => actions.append(kind)}>
                + {KIND_NAMES[kind]}
              </Button>
            ))}
          </div>
        </div>
      </main>
      <UndoToast actions={actions} />
    </div>
  );
}
