import type { DataFrame } from "../api/index.ts";
import { printed } from "./recorded.ts";

const WRAPPER = /^(AdaptiveSparkPlan|== Final Plan|\w+QueryStage|ColumnarToRow)/;

/** The counterpart of `Probe.operators` in spark-answers/record_behaviour.py, read from `explain()`. */
export async function operators(df: DataFrame) {
  const lines = (await printed(() => df.explain())).stdout.trim().split("\n").slice(1);
  const rows = lines.map((line) => {
    const [, indent, text] = /^([ :+-]*)(?:\*\(\d+\) )?(.*)$/.exec(line)!;
    return { indent: indent.length, text };
  });
  const outline: string[] = [];
  const above: { indent: number; isShown: boolean; isHidden: boolean }[] = [];
  for (const { indent, text } of rows) {
    // A version's heading and its top operator are indented alike.
    const level = text.startsWith("==") ? indent - 1 : indent;
    while (above.length > 0 && above.at(-1)!.indent >= level) above.pop();
    const isHidden = above.at(-1)?.isHidden || /^(== Initial Plan|InMemoryRelation|Subquery)/.test(text);
    const isShown = !isHidden && !WRAPPER.test(text);
    if (isShown) outline.push("  ".repeat(above.filter((each) => each.isShown).length) + nameOf(text));
    above.push({ indent: level, isShown, isHidden });
  }
  return outline;
}

function nameOf(line: string) {
  if (/^(Exchange|AQEShuffleRead)/.test(line)) return line.replaceAll(/#\d+L?|, \[plan_id=\d+\]/g, "");
  return /^(Scan \w+|\w+(\(skew=true\))?)/.exec(line)![0];
}
