import { groupingSetsOf } from "../tree/grouping-sets.ts";
import { ONE_ROW } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { GroupBy, GroupingElement, ParsedHint, ParsedPlan } from "../tree/parsed-plan.ts";
import { namedExpression } from "./expressions.ts";
import { parseError } from "./lexer.ts";
import { atClause } from "./names.ts";
import type { Parser } from "./parser.ts";
import { fromClause } from "./relations.ts";
import { lateralViews } from "./reshape.ts";
import { sortItems, windowSpec } from "./windows.ts";

/** Reads from SELECT to the WINDOW clause. `input` is given where the rows come first, as in `FROM t SELECT a`. */
export function selectQuery(parser: Parser, input?: ParsedPlan): ParsedPlan {
  const first = parser.peek();
  parser.expect("SELECT");
  const hints = hintList(parser);
  const isColumn = [",", "FROM"].includes(parser.peek(1).key);
  const distinct = !isColumn && parser.acceptOneOf("DISTINCT", "ALL") === "DISTINCT";
  const list = selectList(parser);
  const position = parser.from(first);
  let plan = lateralViews(parser, input ?? (parser.accept("FROM") ? fromClause(parser) : ONE_ROW));
  if (parser.accept("WHERE")) plan = { kind: "where", condition: parser.expression(), child: plan };
  const grouping = parser.accept("GROUP", "BY") ? groupingClause(parser) : parser.at("HAVING") ? [] : undefined;
  plan =
    grouping === undefined
      ? { kind: "select", list, child: plan, position }
      : { kind: "groupBy", grouping, list, ordinals: true, child: plan, position };
  if (parser.accept("HAVING")) plan = { kind: "having", condition: parser.expression(), child: plan };
  if (distinct) plan = { kind: "distinct", child: plan };
  return hints.reduceRight<ParsedPlan>((child, hint) => ({ ...hint, child }), windowClause(parser, plan));
}

function selectList(parser: Parser): ParsedExpression[] {
  return parser.separated(() => {
    const comma = parser.peek(-1);
    if (comma.key === "," && parser.at("FROM") && parser.atName(1) && atClause(parser)) {
      const message = "Trailing comma detected in SELECT clause. Remove the comma before FROM.";
      throw parseError("TRAILING_COMMA_IN_SELECT", message, parser.from(comma));
    }
    return namedExpression(parser);
  });
}

function hintList(parser: Parser): Omit<ParsedHint, "child">[] {
  const hints: Omit<ParsedHint, "child">[] = [];
  while (parser.accept("/*+")) {
    while (!parser.accept("*/")) {
      const first = parser.peek();
      const name = parser.name();
      const args = parser.at("(") ? parser.argumentList(() => parser.expression()) : [];
      hints.push({ kind: "hint", name, args, position: parser.from(first) });
      parser.accept(",");
    }
  }
  return hints;
}

function groupingClause(parser: Parser): GroupBy["grouping"] {
  if (parser.accept("ALL")) return "all";
  const elements = parser.separated(() => groupingElement(parser));
  const sets = elements.flatMap((element) => (element.kind === "key" ? [[element.key]] : []));
  if (sets.length < elements.length) return elements;
  if (parser.accept("WITH", "ROLLUP")) return [{ kind: "rollup", sets }];
  if (parser.accept("WITH", "CUBE")) return [{ kind: "cube", sets }];
  if (!parser.at("GROUPING", "SETS")) return elements;
  return [{ kind: "sets", sets: groupingSetsOf(groupingElement(parser)), keys: sets.flat() }];
}

function groupingElement(parser: Parser): GroupingElement {
  const analytic = parser.peek(1).key === "(" ? parser.acceptOneOf("ROLLUP", "CUBE") : undefined;
  if (analytic !== undefined) {
    return { kind: analytic === "CUBE" ? "cube" : "rollup", sets: parser.bracketedList(() => groupingSet(parser)) };
  }
  if (!parser.accept("GROUPING", "SETS")) return { kind: "key", key: parser.expression() };
  const members = parser.bracketedList((): GroupingElement => {
    const isNested = parser.at("ROLLUP", "(") || parser.at("CUBE", "(") || parser.at("GROUPING", "SETS");
    return isNested ? groupingElement(parser) : { kind: "sets", sets: [groupingSet(parser)] };
  });
  return { kind: "sets", sets: members.flatMap(groupingSetsOf) };
}

function groupingSet(parser: Parser): ParsedExpression[] {
  const isList = parser.at("(") && [",", ")"].includes(parser.peek(parser.afterBrackets()).key);
  return isList ? parser.argumentList(() => parser.expression()) : [parser.expression()];
}

function windowClause(parser: Parser, child: ParsedPlan): ParsedPlan {
  const first = parser.peek();
  if (!parser.accept("WINDOW")) return child;
  const windows = parser.separated(() => {
    const name = parser.name();
    parser.expect("AS");
    return { name, window: windowSpec(parser) };
  });
  return { kind: "withWindows", windows, child, position: parser.from(first) };
}

/** Reads the clauses that arrange a query's rows, from ORDER BY to OFFSET. */
export function organized(parser: Parser, input: ParsedPlan): ParsedPlan {
  let plan = input;
  const distribute = (keys: ParsedExpression[]): ParsedPlan => {
    return { kind: "distributeBy", keys, numPartitions: undefined, byRange: false, child: plan };
  };
  if (parser.accept("ORDER", "BY")) {
    plan = { kind: "orderBy", order: sortItems(parser), global: true, child: plan };
  } else if (parser.accept("CLUSTER", "BY")) {
    const keys = parser.expressions();
    plan = { kind: "orderBy", order: keys, global: false, child: distribute(keys) };
  } else {
    if (parser.accept("DISTRIBUTE", "BY")) plan = distribute(parser.expressions());
    if (parser.accept("SORT", "BY")) plan = { kind: "orderBy", order: sortItems(parser), global: false, child: plan };
  }
  if (["ORDER", "SORT", "CLUSTER", "DISTRIBUTE"].some((word) => parser.at(word, "BY"))) {
    const message = "Of ORDER, SORT, DISTRIBUTE and CLUSTER BY, only DISTRIBUTE BY and then SORT BY go together.";
    throw parseError("UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES", message, parser.from(parser.peek()));
  }
  plan = windowClause(parser, plan);
  const limit = parser.accept("LIMIT") && !parser.accept("ALL") ? parser.expression() : undefined;
  if (parser.accept("OFFSET")) plan = { kind: "offset", count: parser.expression(), child: plan };
  return limit === undefined ? plan : { kind: "limit", count: limit, child: plan };
}
