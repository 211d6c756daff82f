// What a piece of a lane is called, on itself and in its tooltip.
import { formatSize } from "../../../engine/events/size.ts";
import { plural } from "../../charts/text.ts";
import type { Piece } from "./pieces.ts";

export interface PieceText {
  /** For the tile itself, longest first: it shows the first that fits. */
  readonly labels: readonly string[];
  readonly title: string;
  readonly sentence: string;
}

export function pieceText({ content, count, bytes }: Piece, datasetTitle: string): PieceText {
  const size = formatSize(bytes);
  switch (content.kind) {
    case "unrolling":
      return {
        labels: ["unrolling"],
        title: "Unrolling",
        sentence: `${size} is held for blocks that are being built. A block asks for more, step by step, as it grows.`,
      };
    case "execution": {
      const { operator, taskId } = content;
      const title = count > 1 ? plural(count, "operator") : `task ${taskId}, ${operator}`;
      const sentence = `${size} of execution memory. Caching cannot take it away, and a task that is refused more spills.`;
      return { labels: count > 1 ? [title] : [title, operator], title, sentence };
    }
    case "spill": {
      const title =
        count > 1 ? plural(count, "spill file") : `Spill file of ${content.operator}, task ${content.taskId}`;
      const sentence = `${size} of rows that did not fit in execution memory. A task's files are deleted when it ends.`;
      return { labels: count > 1 ? [title, "spill"] : ["spill"], title, sentence };
    }
    default: {
      const { block } = content.resident;
      const place = `${size} ${content.kind === "memory" ? "in memory" : "on disk"}`;
      if (count > 1) {
        const things = plural(count, block.kind === "rdd" ? "block" : "broadcast");
        const title = block.kind === "rdd" ? `${datasetTitle}, ${things}` : things;
        return { labels: [things], title, sentence: `${place} in all, too small to draw one by one.` };
      }
      if (block.kind === "rdd") {
        return { labels: [`${block.partition}`], title: `${datasetTitle} block ${block.partition}`, sentence: place };
      }
      const title = `broadcast ${block.broadcastId}`;
      return { labels: [title, `#${block.broadcastId}`], title, sentence: place };
    }
  }
}
