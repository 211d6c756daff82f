/* oxlint-disable jsx-a11y/no-noninteractive-tabindex, jsx-a11y/no-noninteractive-element-interactions --
   A cell takes the focus and keys of its own, as an article does in ARIA's feed pattern. */
import { type FocusEvent, memo, type ReactNode, useCallback, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { isCode } from "../../../engine/events/notebook/document.ts";
import type { LiveCell } from "../../../engine/events/notebook/edits.ts";
import { isActive } from "../../../engine/events/notebook/state.ts";
import type { ErrorOutput } from "../../../engine/events/output.ts";
import { CellActivity } from "../../charts/cell-activity.tsx";
import { useShown, useStore } from "../connection/context.ts";
import { CellEditor, type EditorHandle } from "../editor/cell-editor.tsx";
import { Outputs } from "../outputs/outputs.tsx";
import type { CellActions } from "./cell-actions.ts";
import { type CellStatus, Gutter, KindMenu, Toolbar } from "./cell-controls.tsx";
import styles from "./cell-view.module.css";
import { KIND_NAMES } from "./kinds.ts";
import { MarkdownView } from "./markdown-view.tsx";
import { useCellKeys } from "./use-cell-keys.ts";

export interface CellViewProps {
  readonly cell: LiveCell;
  readonly isQueued: boolean;
  readonly actions: CellActions;
}

export const CellView = memo(function CellView({ cell, isQueued, actions }: CellViewProps): ReactNode {
  const { id, kind, source, run } = cell;
  const store = useStore();
  const element = useRef<HTMLElement>(null);
  const editor = useRef<EditorHandle>(null);
  const [isWriting, setWriting] = useState(false);
  const keys = useCellKeys(actions, cell);
  const status: CellStatus = isQueued && !isActive(run) ? "queued" : (run?.status ?? "idle");
  const name = `${KIND_NAMES[kind]} cell`;

  useLayoutEffect(
    () =>
      actions.register(id, {
        select() {
          setWriting(false);
          element.current?.focus({ preventScroll: true });
          element.current?.scrollIntoView({ block: "nearest" });
        },
        edit() {
          flushSync(() => setWriting(true));
          editor.current?.focus();
        },
      }),
    [actions, id],
  );

  const preview = useCallback((handle: string) => store.command({ type: "preview", cellId: id, handle }), [store, id]);
  const goTo = useCallback((position: ErrorOutput["position"]) => editor.current?.focus(position), []);

  function leave({ currentTarget, relatedTarget }: FocusEvent): void {
    // Markdown stays open for its own menu, and while another window is in front.
    const stays =
      currentTarget.contains(relatedTarget) || relatedTarget?.closest("[role=menu]") || !document.hasFocus();
    if (!stays) setWriting(false);
  }

  return (
    <article
      ref={element}
      className={styles.cell}
      tabIndex={0}
      aria-label={status === "idle" ? name : `${name}, ${status}`}
      data-cell={id}
      data-kind={kind}
      data-run={status}
      onBlur={leave}
      {...keys}
    >
      {isCode(kind) && <Gutter cell={cell} actions={actions} status={status} />}
      {kind === "markdown" && !isWriting ? (
        <div className={styles.prose} onDoubleClick={() => actions.focus(id, "edit")}>
          <MarkdownView source={source} />
        </div>
      ) : (
        <div className={styles.card}>
          <div className={styles.source}>
            <CellEditor
              ref={editor}
              kind={kind}
              label={`${name}. Escape leaves the editor.`}
              source={source}
              errorAt={errorPosition(cell)}
              onChange={(from, to) => store.setSource(cell, from, to)}
              onLeave={(step) => {
                const next = actions.neighbour(id, step);
                actions.focus(next?.id, next?.kind === "markdown" ? "select" : "edit");
              }}
            />
            <KindMenu cell={cell} actions={actions} />
          </div>
          {isCode(kind) && run !== null && <Activity runId={run.id} />}
          {isCode(kind) && (
            <Outputs
              outputs={cell.outputs}
              isRunning={isActive(run)}
              arePrevious={run?.showsPrevious === true}
              onPreview={preview}
              onGoTo={goTo}
            />
          )}
        </div>
      )}
      <Toolbar cell={cell} actions={actions} />
    </article>
  );
});

/** Listens to the engine by itself, so that its events never render the editor. */
function Activity({ runId }: { readonly runId: string }): ReactNode {
  const engine = useShown((shown) => shown.engine);
  return <CellActivity state={engine} runId={runId} />;
}

/** Null once the text has changed, since the position would be wrong. */
function errorPosition({ run, source, outputs }: LiveCell): ErrorOutput["position"] {
  if (run?.status !== "failed" || run.source !== source) return null;
  return outputs.findLast((output) => output.kind === "error")?.position ?? null;
}
