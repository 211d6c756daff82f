import { Check, Clock, LoaderCircle, type LucideIcon, Square, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./status-icon.module.css";

export type Status = "waiting" | "busy" | "good" | "bad" | "stopped";

const ICONS: Record<Status, LucideIcon> = {
  waiting: Clock,
  busy: LoaderCircle,
  good: Check,
  bad: TriangleAlert,
  stopped: Square,
};

/** It is decoration: the text beside it says the same. */
export function StatusIcon({ status }: { readonly status: Status }): ReactNode {
  const Icon = ICONS[status];
  return <Icon size={14} strokeWidth={2.4} className={styles.icon} data-icon-status={status} />;
}
