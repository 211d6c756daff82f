import type { ReactNode } from "react";
import type { Output } from "../../../engine/events/output.ts";
import { Button } from "../../widgets/button.tsx";
import { counted } from "../counted.ts";
import styles from "./outputs.module.css";

export interface SchemaViewProps {
  readonly schema: Extract<Output, { kind: "schema" }>;
  readonly disabled: boolean;
  readonly onPreview: (handle: string) => void;
}

export function SchemaView({ schema: { columns, handle }, disabled, onPreview }: SchemaViewProps): ReactNode {
  return (
    <>
      <div className={styles.bar}>
        <strong>DataFrame</strong>
        <span>{counted(columns.length, "column")}</span>
        {handle !== null && (
          <Button
            small
            disabled={disabled}
            title="Runs a job, which may fill a cache"
            onClick={() => onPreview(handle)}
          >
            Preview
          </Button>
        )}
      </div>
      <ul className={styles.fields}>
        {columns.map(({ name, type }, index) => (
          <li key={index}>
            <strong>{name}</strong> <span className={styles.type}>{type}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
