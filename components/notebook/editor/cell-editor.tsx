import { type ReactNode, type Ref, useEffect, useImperativeHandle, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { CellKind } from "../../../engine/events/notebook/document.ts";
import type { ErrorOutput } from "../../../engine/events/output.ts";
import styles from "./cell-editor.module.css";
import { SourceEditor, type SourceListener } from "./source-editor.ts";

export interface EditorHandle {
  focus(position?: ErrorOutput["position"]): void;
}

export interface CellEditorProps extends SourceListener {
  readonly ref: Ref<EditorHandle>;
  readonly kind: CellKind;
  readonly label: string;
  readonly source: string;
  readonly errorAt: ErrorOutput["position"];
}

/** Plain text stands in until the cell comes near the screen, so that a long notebook opens at once. */
export function CellEditor(props: CellEditorProps): ReactNode {
  const { ref, kind, label, source, errorAt } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<SourceEditor>(null);
  const latest = useRef(props);
  const [isLive, setLive] = useState(false);

  useLayoutEffect(() => {
    latest.current = props;
  });

  useEffect(() => {
    if (isLive || host.current === null) return undefined;
    const nearby = { root: host.current.closest("main"), rootMargin: "100% 0px" };
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) setLive(true);
    }, nearby);
    observer.observe(host.current);
    return () => observer.disconnect();
  }, [isLive]);

  useLayoutEffect(() => {
    if (!isLive || host.current === null) return undefined;
    const created = new SourceEditor(host.current, latest.current.source, {
      onChange: (from, to) => latest.current.onChange(from, to),
      onLeave: (step) => latest.current.onLeave(step),
    });
    editor.current = created;
    return () => created.dispose();
  }, [isLive]);

  useLayoutEffect(() => editor.current?.setSource(source), [isLive, source]);
  useLayoutEffect(() => editor.current?.setKind(kind, label), [isLive, kind, label]);
  useLayoutEffect(() => editor.current?.markError(errorAt), [isLive, errorAt]);

  useImperativeHandle(ref, () => ({
    focus(position) {
      flushSync(() => setLive(true));
      editor.current?.focus(position);
    },
  }));

  return (
    <div className={styles.editor}>
      <div ref={host} className={styles.host} />
      {!isLive && <pre className={styles.standIn}>{`${source}\n`}</pre>}
    </div>
  );
}
