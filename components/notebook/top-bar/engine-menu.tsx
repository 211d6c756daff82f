import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatBytes } from "../../../engine/events/format.ts";
import type { Executor } from "../../../engine/events/state/index.ts";
import { Button } from "../../widgets/button.tsx";
import { Popover } from "../../widgets/popover.tsx";
import { type Status, StatusIcon } from "../../widgets/status-icon.tsx";
import { isBusy, useShown } from "../connection/context.ts";
import type { Shown } from "../connection/store.ts";
import { counted } from "../counted.ts";
import { EngineSettings } from "./engine-settings.tsx";
import styles from "./panels.module.css";

function alive(executors: readonly Executor[]): Executor[] {
  return executors.filter(({ lost }) => lost === null);
}

function size(bytes: number): string {
  return formatBytes(bytes).replace(".0 ", " ");
}

function statusOf(shown: Shown): Status {
  const { kind } = shown.notebook.driver;
  if (kind === "failed" || shown.link === "lost" || shown.link === "refused") return "bad";
  return kind === "starting" || isBusy(shown) ? "busy" : "good";
}

function labelOf({ link, notebook: { driver }, engine }: Shown): string {
  if (link === "lost" || link === "refused") return "Not connected";
  if (driver.kind !== "ready") return driver.kind === "failed" ? "Embedded · failed" : "Embedded · starting";
  const executors = alive(engine.executors);
  if (executors[0] === undefined) return "Embedded · no executors";
  return `Embedded · ${counted(executors.length, "executor")} × ${size(executors[0].regions.onHeap.bytes)}`;
}

export function EngineMenu(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const status = useShown(statusOf);
  const label = useShown(labelOf);
  const trigger = (
    <Button look="pill" aria-label={`Engine: ${label}`}>
      <StatusIcon status={status} />
      {label}
      <ChevronDown size={12} />
    </Button>
  );
  return (
    <Popover label="Engine" trigger={trigger} open={isOpen} onOpenChange={setOpen}>
      <ClusterFacts />
      <EngineSettings onRestart={() => setOpen(false)} />
    </Popover>
  );
}

function ClusterFacts(): ReactNode {
  const executors = alive(useShown(({ engine }) => engine.executors));
  if (executors[0] === undefined) return null;
  const { cores, heapBytes, regions } = executors[0];
  const facts = {
    Executors: `${executors.length}`,
    "Cores each": `${cores}`,
    "Heap setting": size(heapBytes),
    "Unified region, for storage and execution": size(regions.onHeap.bytes),
    "Storage protected from eviction": size(regions.onHeap.protectedBytes),
    ...(regions.offHeap.bytes > 0 && { "Off-heap region": size(regions.offHeap.bytes) }),
  };
  return (
    <>
      <h2 className={styles.heading}>Running now</h2>
      <dl className={styles.facts}>
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
