import { type ReactNode, useEffect, useState } from "react";
import { Button } from "../../widgets/button.tsx";
import { useShown } from "../connection/context.ts";
import type { CellActions } from "./cell-actions.ts";
import styles from "./cell-list.module.css";

const SHOWN_FOR = 10_000;

export function UndoToast({ actions }: { readonly actions: CellActions }): ReactNode {
  const latest = useShown(({ notebook }) => notebook.deleted.at(-1)?.cell.id);
  const [expired, setExpired] = useState(latest);

  useEffect(() => {
    const timer = setTimeout(() => setExpired(latest), SHOWN_FOR);
    return () => clearTimeout(timer);
  }, [latest]);

  if (latest === undefined || latest === expired) return null;
  return (
    <output className={styles.toast}>
      Cell deleted
      <Button small onClick={() => actions.undoDelete()}>
        Undo
      </Button>
    </output>
  );
}
