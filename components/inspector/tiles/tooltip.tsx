import { autoUpdate, flip, offset, shift, useFloating } from "@floating-ui/react-dom";
import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import styles from "./tooltip.module.css";

interface TooltipProps {
  readonly id?: string;
  readonly anchor: Element;
  readonly below?: boolean | undefined;
  readonly children: ReactNode;
}

export function Tooltip({ id, anchor, below, children }: TooltipProps): ReactNode {
  const { refs, floatingStyles } = useFloating({
    elements: { reference: anchor },
    strategy: "fixed",
    placement: below ? "bottom" : "top",
    middleware: [offset(8), flip({ padding: 8 }), shift({ padding: 8 })],
    whileElementsMounted: autoUpdate,
  });
  const { setFloating } = refs;
  return createPortal(
    <div id={id} ref={setFloating} role="tooltip" className={styles.tooltip} style={floatingStyles}>
      {children}
    </div>,
    document.body,
  );
}

interface TipProps {
  readonly title: ReactNode;
  /** Set in code type beside the title. */
  readonly code?: string;
  readonly children: ReactNode;
}

/** A tooltip's contents: a title, then paragraphs. */
export function Tip({ title, code, children }: TipProps): ReactNode {
  return (
    <>
      <div className={styles.heading}>
        <b>{title}</b>
        {code && <code>{code}</code>}
      </div>
      {children}
    </>
  );
}
