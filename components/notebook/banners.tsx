import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../widgets/button.tsx";
import { StatusIcon } from "../widgets/status-icon.tsx";
import { useShown, useStore } from "./connection/context.ts";
import { addressOf } from "./connection/folder.ts";
import styles from "./workbench.module.css";

/** Whatever has gone wrong outside a cell. */
export function Banners(): ReactNode {
  const store = useStore();
  const link = useShown((shown) => shown.link);
  const refusal = useShown((shown) => shown.refusal);
  const save = useShown(({ notebook }) => notebook.save);
  const driver = useShown(({ notebook }) => notebook.driver);
  const notice = useShown(({ notebook }) => notebook.notice);
  return (
    <>
      {link === "lost" && (
        <Banner>
          Reconnecting… Your edits wait in this tab. If Spillway has started again, open its new address in another.
        </Banner>
      )}
      {refusal !== null && <Banner onDismiss={() => store.dismissRefusal()}>{refusal}</Banner>}
      {save.kind === "failed" && <Banner>Not saved: {save.message}</Banner>}
      {driver.kind === "failed" && <Banner>The engine is not running. {driver.message}</Banner>}
      {notice !== null && (
        <Banner onDismiss={() => store.command({ type: "dismissNotice" })}>
          {notice.text} {notice.link !== undefined && <a href={addressOf(notice.link)}>{notice.link}</a>}
        </Banner>
      )}
    </>
  );
}

export function Banner({ children, onDismiss }: { children: ReactNode; onDismiss?: () => void }): ReactNode {
  return (
    <div role="alert" className={styles.banner}>
      <StatusIcon status="bad" />
      <p>{children}</p>
      {onDismiss !== undefined && <IconButton small icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
