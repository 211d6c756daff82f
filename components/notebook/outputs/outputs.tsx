import { memo, type ReactNode } from "react";
import type { ErrorOutput, Output } from "../../../engine/events/output.ts";
import { ErrorView } from "./error-view.tsx";
import styles from "./outputs.module.css";
import { SchemaView } from "./schema-view.tsx";
import { TableView } from "./table-view.tsx";
import { TextView } from "./text-view.tsx";

export interface OutputsProps {
  readonly outputs: readonly Output[];
  readonly isRunning: boolean;
  readonly arePrevious: boolean;
  readonly onPreview: (handle: string) => void;
  readonly onGoTo: (position: ErrorOutput["position"]) => void;
}

export const Outputs = memo(function Outputs(props: OutputsProps): ReactNode {
  if (props.outputs.length === 0) return null;
  return (
    <div className={styles.outputs} data-previous={props.arePrevious}>
      {props.outputs.map((output, index) => (
        <div key={index} className={styles.output} data-output={output.kind}>
          {viewOf(output, props)}
        </div>
      ))}
    </div>
  );
});

function viewOf(output: Output, { isRunning, arePrevious, onPreview, onGoTo }: OutputsProps): ReactNode {
  switch (output.kind) {
    case "stream":
      return <TextView text={output.text} isWarning={output.name === "stderr"} follows={isRunning && !arePrevious} />;
    case "value":
      return <TextView text={output.text} isWarning={false} follows={false} />;
    case "schema":
      return <SchemaView schema={output} disabled={isRunning} onPreview={onPreview} />;
    case "table":
      return <TableView table={output} />;
    case "error":
      return <ErrorView error={output} onGoTo={onGoTo} />;
  }
}
