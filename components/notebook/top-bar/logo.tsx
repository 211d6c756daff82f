import type { ReactNode } from "react";

/** Water going over a weir. */
export function Logo(): ReactNode {
  return (
    <svg width={20} height={20} viewBox="0 0 20 20" aria-hidden>
      <rect width={20} height={20} rx={5} fill="var(--ink)" />
      <path
        d="M4 6.5h4c4 0 2.5 7 6.5 7H16M4 10.5h2.5M4 14h4"
        fill="none"
        stroke="var(--background)"
        strokeWidth={1.6}
        strokeLinecap="round"
      />
    </svg>
  );
}
