import type { ReactNode } from "react";
import styles from "./inspector.module.css";

interface HeadingProps {
  readonly title: string;
  readonly note?: ReactNode;
  /** The legend, set at the right. */
  readonly children?: ReactNode;
}

export function Heading({ title, note, children }: HeadingProps): ReactNode {
  return (
    <div className={styles.heading}>
      <h2>{title}</h2>
      <span className={styles.note}>{note}</span>
      <Legend>{children}</Legend>
    </div>
  );
}

/** Each child is one entry. */
export function Legend({ children }: { readonly children: ReactNode }): ReactNode {
  return <div className={styles.legend}>{children}</div>;
}
