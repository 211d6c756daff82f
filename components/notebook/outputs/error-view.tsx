import type { ReactNode } from "react";
import type { ErrorOutput } from "../../../engine/events/output.ts";
import { Button } from "../../widgets/button.tsx";
import { StatusIcon } from "../../widgets/status-icon.tsx";
import styles from "./outputs.module.css";

export interface ErrorViewProps {
  readonly error: ErrorOutput;
  readonly onGoTo: (position: ErrorOutput["position"]) => void;
}

export function ErrorView({ error: { name, message, position, trace }, onGoTo }: ErrorViewProps): ReactNode {
  return (
    <div className={styles.error}>
      <div className={styles.errorHead}>
        <StatusIcon status="bad" />
        <strong>{name}</strong>
        {position !== null && (
          <Button small onClick={() => onGoTo(position)}>
            Line {position.line}
          </Button>
        )}
      </div>
      <pre className={styles.message}>{message}</pre>
      {trace.length > 0 && <pre className={styles.trace}>{trace.join("\n")}</pre>}
    </div>
  );
}
