import type { SqlContext } from "../functions/definition.ts";
import { definitionOf } from "../functions/registry.ts";
import type { Expression } from "../tree/expression.ts";
import { type DataType, arrayOf } from "../types/data-type.ts";
import { applyTemplate } from "./expression.ts";
import { ifElse, share, typed } from "./sql-text.ts";

export interface GeneratorCall {
  readonly generator: string;
  readonly args: readonly Expression[];
  /** Gives one row of nulls where the generator gives none. */
  readonly outer: boolean;
  readonly generatorOutput: readonly { readonly type: DataType }[];
}

/** An `unnest` for each of the generator's columns. They belong in one SELECT list, where they advance together. */
export function generatorSql(call: GeneratorCall, context: SqlContext): string[] {
  const definition = definitionOf(call.generator);
  if (definition.kind !== "generator") throw new Error(`${call.generator} is not a generator.`);
  const outer = call.outer || definition.outer === true;
  return call.generatorOutput.map(({ type }, index) => {
    const list = applyTemplate(
      { name: call.generator, args: call.args, type },
      context,
      (args, info) => definition.lists(args, info)[index] ?? "NULL",
    );
    const values = typed(list, arrayOf(type));
    return `unnest(${outer ? share([values], (all) => ifElse(`len(${all}) > 0`, all, "[NULL]")) : values})`;
  });
}
