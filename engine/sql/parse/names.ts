import { splitName } from "../tree/parsed-builders.ts";
import type { UnresolvedRelation } from "../tree/parsed-plan.ts";
import { parseError } from "./lexer.ts";
import type { Parser } from "./parser.ts";

/** Words that may start the next clause, and so are a name only where nothing could follow them. */
const CLAUSE_WORDS = new Set(
  `FROM WHERE GROUP HAVING WINDOW ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET UNION INTERSECT EXCEPT MINUS LATERAL
   PIVOT UNPIVOT TABLESAMPLE FOR SELECT`.split(/\s+/),
);
/** Spark never takes these for a table's alias. */
const JOIN_WORDS = new Set(
  "ANTI CROSS EXCEPT FULL INNER INTERSECT JOIN LATERAL LEFT MINUS NATURAL ON RIGHT SEMI UNION USING".split(" "),
);

export function atClause(parser: Parser): boolean {
  const following = parser.peek(1).key;
  return CLAUSE_WORDS.has(parser.peek().key) && ![",", ")", "FROM"].includes(following);
}

/** Reads `AS name`, or a name that stands without AS. */
export function optionalAlias(parser: Parser, of: "column" | "table"): string | undefined {
  const hasAs = parser.accept("AS");
  const isJoin = of === "table" && JOIN_WORDS.has(parser.peek().key);
  if (hasAs && isJoin) throw parser.syntaxError("an alias that is not a keyword");
  return hasAs || (parser.atName() && !atClause(parser) && !isJoin) ? plainName(parser) : undefined;
}

/** A name, with a clear refusal of `my-name`. */
export function plainName(parser: Parser): string {
  const first = parser.peek();
  const name = parser.name();
  if (!parser.at("-") || !parser.atName(1)) return name;
  const message = `The unquoted identifier ${name}-${parser.peek(1).value} is invalid. Put it in backticks.`;
  throw parseError("INVALID_IDENTIFIER", message, parser.from(first));
}

/** A dotted name, or `IDENTIFIER('a.b')`, which takes one from a string or parameter. */
export function objectName(parser: Parser): string[] {
  if (!parser.at("IDENTIFIER", "(")) return parser.separated(() => plainName(parser), ".");
  parser.next();
  return splitName(parser.bracketed(() => parser.separated(() => parser.string(), "||")).join(""));
}

export function tableName(parser: Parser): UnresolvedRelation {
  const first = parser.peek();
  return { kind: "relation", name: objectName(parser), position: parser.from(first) };
}

export function nameList(parser: Parser): string[] {
  return parser.bracketedList(() => parser.name());
}
