import { rowMembers } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { JoinType } from "../tree/plan.ts";
import { parseError } from "./lexer.ts";
import { nameList, optionalAlias, tableName } from "./names.ts";
import type { Parser } from "./parser.ts";
import { lateralViews, pivotOrUnpivot } from "./reshape.ts";

const JOIN_TYPES: readonly (readonly [words: string, type: JoinType])[] = [
  ["JOIN", "inner"],
  ["INNER JOIN", "inner"],
  ["CROSS JOIN", "cross"],
  ["LEFT JOIN", "leftOuter"],
  ["LEFT OUTER JOIN", "leftOuter"],
  ["RIGHT JOIN", "rightOuter"],
  ["RIGHT OUTER JOIN", "rightOuter"],
  ["FULL JOIN", "fullOuter"],
  ["FULL OUTER JOIN", "fullOuter"],
  ["SEMI JOIN", "leftSemi"],
  ["LEFT SEMI JOIN", "leftSemi"],
  ["ANTI JOIN", "leftAnti"],
  ["LEFT ANTI JOIN", "leftAnti"],
];

/** Reads what follows FROM. As in Spark, a comma binds as tightly as JOIN. */
export function fromClause(parser: Parser): ParsedPlan {
  parser.accept("LATERAL");
  const joined = parser.chain(relation(parser), (left): ParsedPlan | undefined => {
    if (!parser.accept(",")) return join(parser, left) ?? pivotOrUnpivot(parser, left);
    const lateral = parser.accept("LATERAL");
    return { kind: "join", joinType: "inner", left, right: relation(parser), lateral };
  });
  const plan = lateralViews(parser, joined);
  return pivotOrUnpivot(parser, plan) ?? plan;
}

/** Reads a join with `left`, if one comes next. */
export function join(parser: Parser, left: ParsedPlan): ParsedPlan | undefined {
  const first = parser.peek();
  const natural = parser.accept("NATURAL");
  const joinType = JOIN_TYPES.find(([words]) => parser.accept(...words.split(" ")))?.[1];
  if (joinType === undefined) {
    if (natural) throw parser.syntaxError("JOIN");
    return undefined;
  }
  const lateral = parser.accept("LATERAL");
  const right = relation(parser);
  const condition = !natural && parser.accept("ON") ? parser.expression() : undefined;
  const using = natural ? "natural" : condition === undefined && parser.accept("USING") ? nameList(parser) : undefined;
  if ((natural && joinType === "cross") || (lateral && using !== undefined)) {
    const types = lateral ? `LATERAL and ${natural ? "NATURAL" : "USING"}` : "NATURAL and CROSS";
    throw parseError("INCOMPATIBLE_JOIN_TYPES", `The join types ${types} are incompatible.`, parser.from(first));
  }
  return { kind: "join", joinType, left, right, condition, using, lateral, position: parser.from(first) };
}

function relation(parser: Parser): ParsedPlan {
  if (parser.at("VALUES")) return inlineTable(parser);
  if (parser.at("(")) {
    const isQuery = parser.atQuery(1);
    const inner = parser.bracketed(() => (isQuery ? parser.query() : parser.nested(() => fromClause(parser))));
    return aliased(parser, sampled(parser, inner), isQuery ? "__auto_generated_subquery_name" : undefined);
  }
  const first = parser.peek();
  const table = tableName(parser);
  if (parser.at("VERSION", "AS", "OF") || parser.at("TIMESTAMP", "AS", "OF")) throw parser.unsupported("time travel");
  if (!parser.at("(")) return aliased(parser, sampled(parser, table));
  const args = parser.argumentList(() => parser.expression());
  const name = table.name.join(".").toLowerCase();
  return aliased(parser, { kind: "tableFunction", name, args, position: parser.from(first) });
}

export function inlineTable(parser: Parser): ParsedPlan {
  const first = parser.next();
  const rows = parser.expressions().map(rowMembers);
  return aliased(parser, { kind: "values", rows, position: parser.from(first) });
}

function aliased(parser: Parser, plan: ParsedPlan, fallback?: string): ParsedPlan {
  const first = parser.peek();
  const name = optionalAlias(parser, "table");
  if (name === undefined) return fallback === undefined ? plan : { kind: "alias", name: fallback, child: plan };
  if (!parser.at("(")) return { kind: "alias", name, child: plan };
  const names = nameList(parser);
  return { kind: "alias", name, child: { kind: "toDF", names, child: plan, position: parser.from(first) } };
}

export function sampled(parser: Parser, child: ParsedPlan): ParsedPlan {
  const first = parser.peek();
  if (!parser.accept("TABLESAMPLE")) return child;
  const size = parser.bracketed(() => sampleSize(parser));
  const seed = parser.accept("REPEATABLE") ? BigInt(parser.bracketed(() => parser.integer())) : undefined;
  const position = parser.from(first);
  if (typeof size !== "number") return { kind: "limit", count: size, child, position };
  return { kind: "sample", lowerBound: 0, upperBound: size, withReplacement: false, seed, child, position };
}

/** A fraction, or a number of rows. */
function sampleSize(parser: Parser): number | ParsedExpression {
  if (parser.accept("BUCKET")) {
    const numerator = parser.integer();
    parser.expect("OUT", "OF");
    const denominator = parser.integer();
    if (parser.at("ON")) throw parser.unsupported("TABLESAMPLE with BUCKET … ON");
    return numerator / denominator;
  }
  if (parser.peek().kind === "number" && parser.peek(1).key === "PERCENT") {
    const percent = Number(parser.next().value);
    parser.next();
    return percent / 100;
  }
  const count = parser.expression();
  parser.expectOneOf("ROWS");
  return count;
}
