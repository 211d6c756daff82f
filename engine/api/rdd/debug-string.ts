import { formatBytes } from "../../events/format.ts";
import { describeLevel } from "../../events/level.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import type { RddNode } from "../../scheduler/lineage.ts";

/** A lineage that joins itself again and again would print for ever. */
const MOST_LINES = 10_000;

/** A lineage as Spark prints it: the partitions of each stage in brackets, and an indent at each shuffle. */
export function debugString(cluster: Cluster, last: RddNode, name: string | null): string {
  const lines: string[] = [];
  // Spark puts the last RDD's level on every line. Which ones are cached shows in their CachedPartitions.
  const level = cluster.datasets.levelOf(last.id);
  // A stack in place of recursion, since a lineage can be long. `lead` opens a node's line and `rest` those below it.
  const waiting = [{ node: last, ...stageMargins("", "", last, true) }];
  for (let next = waiting.pop(); next && lines.length < MOST_LINES; next = waiting.pop()) {
    const { node, lead, rest } = next;
    const title = `${node === last && name !== null ? `${name} ` : ""}${node.className}[${node.id}] at ${node.operation}`;
    lines.push(`${lead}${title} [${level ? describeLevel(level) : ""}]`);
    const blocks = [...cluster.datasets.blocksOf(node.id).values()];
    if (blocks.length > 0) {
      const memory = formatBytes(blocks.reduce((sum, block) => sum + (block.memoryBytes ?? 0), 0));
      const disk = formatBytes(blocks.reduce((sum, block) => sum + (block.diskBytes ?? 0), 0));
      lines.push(`${rest}     CachedPartitions: ${blocks.length}; MemorySize: ${memory}; DiskSize: ${disk}`);
    }
    const parents = node.dependencies.map((dependency, index) => {
      if (dependency.kind === "narrow") return { node: dependency.parent, lead: rest, rest };
      const { parent } = dependency.shuffle;
      const isLast = index === node.dependencies.length - 1;
      return { node: parent, ...stageMargins(rest.replace(/\|\s+$/, ""), "+-", parent, isLast) };
    });
    waiting.push(...parents.reverse());
  }
  return lines.join("\n") + (waiting.length > 0 ? "\n..." : "");
}

function stageMargins(margin: string, branch: string, node: RddNode, isLast: boolean): { lead: string; rest: string } {
  const count = `(${node.numPartitions})`;
  const left = (count.length - 1) >> 1;
  const trunk = branch === "" ? "" : isLast ? "  " : "| ";
  return {
    lead: `${margin}${branch}${count} `,
    rest: `${margin}${trunk}${" ".repeat(left)}|${" ".repeat(count.length - left)}`,
  };
}
