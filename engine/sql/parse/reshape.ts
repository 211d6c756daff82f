import { fn } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import { namedExpression } from "./expressions.ts";
import { nameList, optionalAlias } from "./names.ts";
import type { Parser } from "./parser.ts";

/** Reads a PIVOT or UNPIVOT clause, if one comes next. */
export function pivotOrUnpivot(parser: Parser, child: ParsedPlan): ParsedPlan | undefined {
  const first = parser.peek();
  const word = parser.acceptOneOf("PIVOT", "UNPIVOT");
  if (word === undefined) return undefined;
  const includeNulls = parser.accept("INCLUDE", "NULLS");
  parser.accept("EXCLUDE", "NULLS");
  const inner = parser.bracketed(() =>
    word === "PIVOT" ? pivot(parser, child) : unpivot(parser, child, includeNulls),
  );
  const plan = { ...inner, position: parser.from(first) };
  const name = word === "UNPIVOT" ? optionalAlias(parser, "table") : undefined;
  return name === undefined ? plan : { kind: "alias", name, child: plan };
}

function pivot(parser: Parser, child: ParsedPlan): ParsedPlan {
  const aggregates = parser.separated(() => namedExpression(parser));
  parser.expect("FOR");
  const columns = columnSet(parser);
  const column = (columns.length === 1 ? columns[0] : undefined) ?? fn("struct", ...columns);
  parser.expect("IN");
  const values = parser.bracketedList(() => namedExpression(parser));
  return { kind: "pivot", grouping: undefined, column, values, aggregates, child };
}

function unpivot(parser: Parser, child: ParsedPlan, includeNulls: boolean): ParsedPlan {
  const valueNames = parser.at("(") ? nameList(parser) : [parser.name()];
  parser.expect("FOR");
  const variableName = parser.name();
  parser.expect("IN");
  const values = parser.bracketedList(() => ({ columns: columnSet(parser), alias: optionalAlias(parser, "column") }));
  return { kind: "unpivot", ids: undefined, values, variableName, valueNames, includeNulls, child };
}

function columnSet(parser: Parser): ParsedExpression[] {
  const column = (): ParsedExpression => {
    const first = parser.peek();
    return { kind: "column", parts: parser.qualifiedName(), position: parser.from(first) };
  };
  return parser.at("(") ? parser.bracketedList(column) : [column()];
}

export function lateralViews(parser: Parser, input: ParsedPlan): ParsedPlan {
  return parser.chain(input, (child) => {
    const first = parser.peek();
    if (!parser.accept("LATERAL", "VIEW")) return undefined;
    const outer = parser.accept("OUTER");
    const generator = parser.expression();
    const alias = parser.at("AS") ? undefined : optionalAlias(parser, "table");
    const column = optionalAlias(parser, "table");
    const columns = column === undefined ? [] : [column];
    while (column !== undefined && parser.accept(",")) columns.push(parser.name());
    return { kind: "lateralView", generator, outer, alias, columns, child, position: parser.from(first) };
  });
}
