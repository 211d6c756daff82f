import { memo, type ReactNode } from "react";
import { formatSize } from "../../engine/events/size.ts";
import type { BlockCounts, Run, Spill } from "../../engine/events/state/index.ts";
import styles from "./cell-activity.module.css";
import { Icon } from "./icon.tsx";
import { Key } from "./key.tsx";
import { formatCount } from "./text.ts";

interface CountProps {
  readonly name: string;
  readonly value: number;
  readonly meaning: string;
  readonly children: ReactNode;
}

function Count({ name, value, meaning, children }: CountProps): ReactNode {
  return (
    <span className={styles.count} data-count={name} data-value={value} title={meaning}>
      {children}
    </span>
  );
}

function Reads({ memoryReads, diskReads, recomputed }: BlockCounts): ReactNode {
  return (
    <>
      <Count name="memory" value={memoryReads} meaning="Cached blocks read from memory">
        <Key fill="memory" /> Read <b>{formatCount(memoryReads)}</b> from memory
      </Count>
      <Count name="disk" value={diskReads} meaning="Cached blocks read from disk">
        <Key fill="disk" /> <b>{formatCount(diskReads)}</b> from disk
      </Count>
      <Count name="recomputed" value={recomputed} meaning="Blocks computed again because no executor held them">
        <Icon name="recomputed" /> recomputed <b>{formatCount(recomputed)}</b>
      </Count>
    </>
  );
}

function Blocks(counts: BlockCounts): ReactNode {
  const { computed, rejected, evictedToDisk, evictedNoCopy } = counts;
  const reads = counts.memoryReads + counts.diskReads + counts.recomputed;
  const evicted = evictedToDisk + evictedNoCopy;
  const fates = `${formatCount(evictedToDisk)} to disk, ${formatCount(evictedNoCopy)} with no copy`;
  return (
    <>
      {computed + reads === 0 && <span className={styles.muted}>No cached blocks used</span>}
      {computed > 0 && (
        <Count name="computed" value={computed} meaning="Blocks of cached datasets computed for the first time">
          <Key fill="memory" /> Computed <b>{formatCount(computed)}</b> {computed === 1 ? "block" : "blocks"}
        </Count>
      )}
      {reads > 0 && <Reads {...counts} />}
      {rejected > 0 && (
        <Count name="rejected" value={rejected} meaning="Blocks that memory had no room for when they were computed">
          <Key fill="rejected" /> <b>{formatCount(rejected)}</b> did not fit in memory
        </Count>
      )}
      {evicted > 0 && (
        <Count name="evicted" value={evicted} meaning={`Blocks pushed out of memory: ${fates}`}>
          <Icon name={evictedToDisk > 0 ? "evictedToDisk" : "evictedNoCopy"} /> evicted <b>{formatCount(evicted)}</b>
        </Count>
      )}
    </>
  );
}

function Spills({ memoryBytes, diskBytes }: Spill): ReactNode {
  if (memoryBytes + diskBytes === 0) return <span className={styles.muted}>No spill</span>;
  return (
    <>
      <Count name="spill-memory" value={memoryBytes} meaning="The size of the spilled rows while they were in memory">
        <Key fill="spill" /> Spill (Memory) <b>{formatSize(memoryBytes)}</b>
      </Count>
      <Count name="spill-disk" value={diskBytes} meaning="The size of the same rows in their files">
        Spill (Disk) <b>{formatSize(diskBytes)}</b>
      </Count>
    </>
  );
}

export const RunCounts = memo(function RunCounts({ blocks, spill }: Pick<Run, "blocks" | "spill">): ReactNode {
  return (
    <div className={styles.counts}>
      <Blocks {...blocks} />
      <span className={styles.spill}>
        <Spills {...spill} />
      </span>
    </div>
  );
});
