import { memo, type ReactNode, useEffect, useRef } from "react";
import styles from "./outputs.module.css";

/** Long text is cut into blocks of lines, of which the browser lays out only those on screen. */
const BLOCK = /(?:[^\n]*\n){1,200}|[^\n]+/g;

export interface TextViewProps {
  readonly text: string;
  readonly isWarning: boolean;
  /** Whether to keep the end in view as it grows, unless the reader has scrolled back. */
  readonly follows: boolean;
}

export const TextView = memo(function TextView({ text, isWarning, follows }: TextViewProps): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const followedTo = useRef(0);

  useEffect(() => {
    if (!follows || box.current === null || box.current.scrollTop < followedTo.current) return;
    box.current.scrollTop = box.current.scrollHeight;
    followedTo.current = box.current.scrollTop;
  }, [text, follows]);

  // The output's own edges stand for blank lines around it.
  const blocks = text.replace(/^\n+/, "").trimEnd().match(BLOCK) ?? [];
  return (
    <pre ref={box} className={styles.text} data-warning={isWarning}>
      {blocks.map((block, index) => (
        <span key={index} className={index < blocks.length - 2 ? styles.fullBlock : undefined}>
          {block}
        </span>
      ))}
    </pre>
  );
});
