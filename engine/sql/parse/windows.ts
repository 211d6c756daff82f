import type { FrameBound, WindowFrame } from "../tree/expression.ts";
import type { Ordered, ParsedExpression, WindowSpec } from "../tree/parsed-expression.ts";
import type { Parser } from "./parser.ts";

export function sortItems(parser: Parser): Ordered[] {
  return parser.separated(() => {
    const first = parser.peek();
    const child = parser.expression();
    const ascending = parser.acceptOneOf("ASC", "DESC") !== "DESC";
    const nullsFirst = parser.accept("NULLS") ? parser.expectOneOf("FIRST", "LAST") === "FIRST" : ascending;
    return { kind: "ordered", child, ascending, nullsFirst, position: parser.from(first) };
  });
}

export function windowSpec(parser: Parser): WindowSpec {
  if (!parser.at("(")) return { name: parser.name(), partitionBy: [], orderBy: [] };
  return parser.bracketed(() => {
    if (parser.atName() && parser.peek(1).key === ")") return windowSpec(parser);
    const partitioned = ["PARTITION", "DISTRIBUTE", "CLUSTER"].some((word) => parser.accept(word, "BY"));
    const partitionBy = partitioned ? parser.expressions() : [];
    const orderBy = parser.accept("ORDER", "BY") || parser.accept("SORT", "BY") ? sortItems(parser) : [];
    return { partitionBy, orderBy, frame: windowFrame(parser) };
  });
}

function windowFrame(parser: Parser): WindowFrame<ParsedExpression> | undefined {
  const word = parser.acceptOneOf("ROWS", "RANGE");
  if (word === undefined) return undefined;
  const unit = word === "ROWS" ? "rows" : "range";
  if (!parser.accept("BETWEEN")) return { unit, start: frameBound(parser), end: { kind: "currentRow" } };
  const start = frameBound(parser);
  parser.expect("AND");
  return { unit, start, end: frameBound(parser) };
}

function frameBound(parser: Parser): FrameBound<ParsedExpression> {
  if (parser.accept("UNBOUNDED", "PRECEDING")) return { kind: "unboundedPreceding" };
  if (parser.accept("UNBOUNDED", "FOLLOWING")) return { kind: "unboundedFollowing" };
  if (parser.accept("CURRENT", "ROW")) return { kind: "currentRow" };
  const offset = parser.expression();
  return { kind: parser.expectOneOf("PRECEDING", "FOLLOWING") === "PRECEDING" ? "preceding" : "following", offset };
}
