import { SparkError } from "../errors.ts";

/** How a value was reached from the one being packed. */
export interface Trail {
  readonly value: unknown;
  readonly from: Trail | null;
  readonly step: { readonly variable: string } | PropertyKey | null;
}

function describe(trail: Trail): string[] {
  const trails: Trail[] = [];
  for (let at: Trail | null = trail; at; at = at.from) trails.push(at);
  const names: string[] = [];
  for (const { step } of trails.reverse()) {
    if (step === null) continue;
    if (typeof step === "object") names.push(step.variable);
    // What comes before the first variable is the engine's own wrapping.
    else if (names.length > 0) names.push(names.pop() + (typeof step === "string" ? `.${step}` : `[${String(step)}]`));
  }
  return names;
}

/** `reason` continues a sentence that begins with the value's name. */
export function notSerializable(trail: Trail, reason: string): SparkError {
  const names = describe(trail);
  const unnamed = typeof trail.value === "function" ? "the function" : "a value";
  const subject = names.length > 0 ? `\`${names.at(-1)}\`` : unnamed;
  const route = names.length > 1 ? ` It is reached through ${names.join(" → ")}.` : "";
  return new SparkError(null, `Task not serializable: ${subject} ${reason.replace(/\.$/, "")}.${route}`);
}
