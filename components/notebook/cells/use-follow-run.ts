import { type RefObject, useEffect, useRef } from "react";
import { isBusy, runningCell, useShown } from "../connection/context.ts";

const TAKING_OVER = ["wheel", "pointerdown", "keydown"];

/** Keeps the running cell in view during Run all, until the reader does anything in the notebook. */
export function useFollowRun(scroller: RefObject<HTMLElement | null>): void {
  const runningId = useShown((shown) => runningCell(shown)?.id);
  const busy = useShown(isBusy);
  const hasQueue = useShown(({ notebook }) => notebook.queue.length > 0);
  const mode = useRef<"waiting" | "following" | "left alone">("waiting");

  useEffect(() => {
    const element = scroller.current;
    if (element === null || !busy) return undefined;
    mode.current = element.contains(document.activeElement) ? "left alone" : "waiting";
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    for (const type of TAKING_OVER) element.addEventListener(type, () => (mode.current = "left alone"), options);
    return () => listening.abort();
  }, [scroller, busy]);

  useEffect(() => {
    if (hasQueue && mode.current === "waiting") mode.current = "following";
    if (mode.current !== "following" || runningId === undefined) return;
    scroller.current?.querySelector(`[data-cell="${runningId}"]`)?.scrollIntoView({
      block: "center",
      behavior: matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth",
    });
  }, [scroller, runningId, hasQueue]);
}
