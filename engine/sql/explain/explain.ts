// The text of `explain()`.
import { SparkError } from "../../errors.ts";
import { formatBytes } from "../../events/format.ts";
import type { PhysicalPlan } from "../plan/physical.ts";
import { estimateSize } from "../plan/statistics.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { explainPlan } from "../tree/print-plan.ts";
import type { ExplainMode } from "../tree/statement.ts";
import { treeString } from "../tree/tree-string.ts";
import { typeName } from "../types/data-type.ts";
import { type Shown, shownPlan, type SubqueryPlans } from "./shown-plan.ts";

/** What the extended mode shows from before caches were swapped in. */
export interface EarlierPlans {
  readonly parsed?: string | undefined;
  readonly analyzed?: LogicalPlan | undefined;
}

export interface Plans extends EarlierPlans {
  readonly analyzed: LogicalPlan;
  readonly optimized: LogicalPlan;
  readonly physical: PhysicalPlan;
  readonly subqueryPlan: SubqueryPlans;
}

export function explain(mode: ExplainMode, plans: Plans): string {
  const { parsed, analyzed, optimized, physical, subqueryPlan } = plans;
  const shown = shownPlan(physical, subqueryPlan);
  const physicalSection = `== Physical Plan ==\n${mode === "formatted" ? formatted(shown) : tree(shown)}`;
  switch (mode) {
    case "simple":
    case "formatted":
      return `${physicalSection}\n`;
    case "extended": {
      const schema = outputOf(analyzed).map(({ name, type }) => `${name}: ${typeName(type)}`);
      return [
        `== Parsed Logical Plan ==\n${parsed ?? explainPlan(analyzed)}`,
        `== Analyzed Logical Plan ==\n${schema.join(", ")}\n${explainPlan(analyzed)}`,
        `== Optimized Logical Plan ==\n${explainPlan(optimized)}`,
        physicalSection,
      ].join("\n");
    }
    case "cost": {
      const statistics = `, Statistics(sizeInBytes=${formatBytes(estimateSize(physical))})\n`;
      return `== Optimized Logical Plan ==\n${explainPlan(optimized).replace("\n", statistics)}\n${physicalSection}\n`;
    }
    case "codegen":
      throw new SparkError("UNSUPPORTED_FEATURE", "Spillway generates no Java code, so explain has no codegen mode.");
  }
}

/** Keeps an adaptive plan's versions on its line until that line's indentation is known. */
const SOFT_BREAK = "\0";

export function tree(root: Shown, line = numberedLine): string {
  const drawn = treeString(root, {
    children: (node) => node.children,
    innerChildren: (node) => node.inner ?? [],
    line(node) {
      const versions = (node.versions ?? []).map(
        ([heading, plan]) => `\n+- == ${heading} ==\n${tree(plan, line).trimEnd().replace(/^/gm, "   ")}`,
      );
      return line(node) + versions.join("").replaceAll("\n", SOFT_BREAK);
    },
  });
  return drawn.replaceAll(/^([ :+-]*)AdaptiveSparkPlan.*$/gm, (text, branch: string) =>
    text.replaceAll(SOFT_BREAK, `\n${branch.replaceAll(/[+-]/g, " ")}`),
  );
}

function numberedLine({ fusedId, line }: Shown): string {
  return fusedId === undefined ? line : `*(${fusedId}) ${line}`;
}

/** An outline of names, then a paragraph for each operator, numbered from the leaves up. */
function formatted(root: Shown): string {
  const numbers = new Map<Shown, number>();
  const paragraphs: string[] = [];
  const visit = (node: Shown): void => {
    for (const below of [...node.children, ...(node.versions ?? []).map(([, plan]) => plan)]) visit(below);
    numbers.set(node, numbers.size + 1);
    const fused = node.fusedId === undefined ? "" : ` [codegen id : ${node.fusedId}]`;
    paragraphs.push([`(${numbers.size}) ${node.name}${fused}`, ...node.details, ""].join("\n"));
    node.inner?.forEach(visit);
  };
  visit(root);
  const outline = tree(root, (node) => `${node.fusedId === undefined ? "" : "* "}${node.name} (${numbers.get(node)})`);
  return `${outline}\n\n${paragraphs.join("\n")}`;
}
