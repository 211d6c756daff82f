import { Check } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useShown } from "../connection/context.ts";
import type { Shown } from "../connection/store.ts";
import styles from "./top-bar.module.css";

function labelOf({ link, hasUnsentEdits, notebook: { save } }: Shown): "Saved" | "Saving…" | "Not saved" | null {
  if (link === "connecting" || link === "refused") return null;
  if (save.kind === "saved" && !hasUnsentEdits) return "Saved";
  return save.kind === "failed" || link === "lost" ? "Not saved" : "Saving…";
}

export function SaveState(): ReactNode {
  const label = useShown(labelOf);
  const isOnlyHere = useShown(({ hasUnsentEdits }) => hasUnsentEdits);

  useEffect(() => {
    if (!isOnlyHere) return undefined;
    const askFirst = (event: BeforeUnloadEvent): void => event.preventDefault();
    window.addEventListener("beforeunload", askFirst);
    return () => window.removeEventListener("beforeunload", askFirst);
  }, [isOnlyHere]);

  return (
    <span className={styles.saved} data-save={label}>
      {label === "Saved" && <Check size={13} />}
      {label}
    </span>
  );
}
