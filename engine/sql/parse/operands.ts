import { literal } from "../tree/builders.ts";
import { fn, ROW } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import { STRING } from "../types/data-type.ts";
import { functionCall, structMember } from "./calls.ts";
import { dataType } from "./data-types.ts";
import { atNumber, constant } from "./literals.ts";
import { nameList, objectName } from "./names.ts";
import type { Parser } from "./parser.ts";

/** From the loosest binding to the tightest. */
const BINARY_LEVELS: readonly Readonly<Record<string, string>>[] = [
  { "|": "|" },
  { "^": "^" },
  { "&": "&" },
  { "<<": "<<", ">>": ">>", ">>>": ">>>" },
  { "+": "+", "-": "-", "||": "concat" },
  { "*": "*", "/": "/", "%": "%", DIV: "div" },
];
const BINARY = new Map(
  BINARY_LEVELS.flatMap((names, level) => Object.entries(names).map(([key, name]) => [key, { name, level }] as const)),
);
const UNARY: Readonly<Record<string, string>> = { "-": "unary-", "+": "positive", "~": "~" };

/** Arithmetic and everything that binds more tightly. */
export function operand(parser: Parser, minimumLevel = 0): ParsedExpression {
  const first = parser.peek();
  return parser.chain(unary(parser), (left) => {
    const keys = operatorKeys(parser);
    const operator = BINARY.get(keys.join(""));
    if (operator === undefined || operator.level < minimumLevel) return undefined;
    parser.expect(...keys);
    return { ...fn(operator.name, left, operand(parser, operator.level + 1)), position: parser.from(first) };
  });
}

function operatorKeys(parser: Parser): string[] {
  if (parser.at(">", ">", ">")) return [">", ">", ">"];
  return parser.at(">", ">") ? [">", ">"] : [parser.peek().key];
}

function unary(parser: Parser): ParsedExpression {
  const first = parser.peek();
  const name = UNARY[first.key];
  if (name === undefined || atNumber(parser)) return postfixed(parser);
  parser.next();
  const child = parser.nested(() => unary(parser));
  return { ...fn(name, child), position: parser.from(first) };
}

function postfixed(parser: Parser): ParsedExpression {
  const first = parser.peek();
  const located = (node: ParsedExpression): ParsedExpression => ({ ...node, position: parser.from(first) });
  const start = primary(parser);
  return parser.chain(start.position === undefined ? located(start) : start, (child) => {
    if (parser.at("COLLATE") && parser.atName(1)) throw parser.unsupported("collations");
    if (parser.accept("::")) return located({ kind: "castTo", child, type: dataType(parser), mode: "ansi" });
    if (parser.accept(".")) return located({ kind: "extract", child, key: literal(parser.name(), STRING) });
    if (!parser.accept("[")) return undefined;
    const key = parser.expression();
    parser.expect("]");
    return located({ kind: "extract", child, key });
  });
}

function primary(parser: Parser): ParsedExpression {
  const value = constant(parser);
  if (value !== undefined) return value;
  if (parser.at("(")) return bracketed(parser);
  if (parser.accept("*")) return star(parser, []);
  if (parser.at("CASE") && ![",", ")", "FROM", ""].includes(nextKey(parser))) return caseWhen(parser);
  if (!parser.atName() || atKeyword(parser)) throw parser.syntaxError("an expression");
  if (parser.peek(1).key === "->") return lambda(parser, [parser.name()]);
  const parts = parser.at("IDENTIFIER", "(") ? objectName(parser) : [parser.name()];
  while (parser.accept(".")) {
    if (parser.accept("*")) return star(parser, parts);
    parts.push(parser.name());
  }
  return parser.at("(") ? functionCall(parser, parts.join(".").toLowerCase(), operand) : { kind: "column", parts };
}

/** Strings and quoted names have no key of their own. */
function nextKey(parser: Parser): string {
  const { kind, key } = parser.peek(1);
  return kind === "string" || kind === "quoted" ? kind : key;
}

/** Spark lets these name columns, but before another name they are far likelier to mark a missing expression. */
function atKeyword(parser: Parser): boolean {
  const startsClause = ["SELECT", "FROM", "WHERE"].includes(parser.peek().key);
  return startsClause && parser.peek(1).kind !== "symbol" && !["FROM", "AS", "IS", "IN", ""].includes(nextKey(parser));
}

function bracketed(parser: Parser): ParsedExpression {
  if (parser.peek(parser.afterBrackets()).key === "->") return lambda(parser, nameList(parser));
  if (parser.atQuery(1)) {
    return { kind: "query", form: "scalar", plan: parser.bracketed(() => parser.query()), values: [] };
  }
  const members = parser.bracketedList(() => structMember(parser));
  const [only] = members;
  return only !== undefined && members.length === 1 && only.kind !== "as" ? only : fn(ROW, ...members);
}

function lambda(parser: Parser, parameters: string[]): ParsedExpression {
  parser.expect("->");
  return { kind: "arrow", parameters, body: parser.expression() };
}

function star(parser: Parser, target: string[]): ParsedExpression {
  if (!parser.at("EXCEPT", "(") || parser.atQuery(2)) return { kind: "star", target };
  parser.next();
  return { kind: "star", target, except: parser.bracketedList(() => parser.qualifiedName()) };
}

function caseWhen(parser: Parser): ParsedExpression {
  parser.expect("CASE");
  const subject = parser.at("WHEN") ? undefined : parser.expression();
  const args: ParsedExpression[] = [];
  do {
    parser.expect("WHEN");
    const first = parser.peek();
    const test = parser.expression();
    args.push(subject === undefined ? test : { ...fn("=", subject, test), position: parser.from(first) });
    parser.expect("THEN");
    args.push(parser.expression());
  } while (parser.at("WHEN"));
  if (parser.accept("ELSE")) args.push(parser.expression());
  parser.expect("END");
  return { kind: "function", name: "case", args };
}
