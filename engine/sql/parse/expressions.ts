import { FALSE, literal, TRUE } from "../tree/builders.ts";
import { fn, named, rowMembers } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import { STRING } from "../types/data-type.ts";
import { parseError } from "./lexer.ts";
import { nameList, optionalAlias } from "./names.ts";
import { operand } from "./operands.ts";
import type { Parser } from "./parser.ts";

const COMPARISONS: Readonly<Record<string, string>> = {
  "=": "=",
  "==": "=",
  "<=>": "<=>",
  "<": "<",
  "<=": "<=",
  "!>": "<=",
  ">": ">",
  ">=": ">=",
  "!<": ">=",
  "<>": "!=",
  "!=": "!=",
};
const NEGATABLE = new Set(["BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP"]);

export function expression(parser: Parser): ParsedExpression {
  return connected(parser, "OR", () => connected(parser, "AND", () => negation(parser)));
}

/** An item of a select list. */
export function namedExpression(parser: Parser): ParsedExpression {
  const value = parser.expression();
  if (parser.at("AS", "(") && parser.accept("AS")) return named(value, ...nameList(parser));
  const name = optionalAlias(parser, "column");
  return name === undefined ? value : named(value, name);
}

function connected(parser: Parser, word: "AND" | "OR", item: () => ParsedExpression): ParsedExpression {
  const first = parser.peek();
  const items = parser.separated(item, word);
  const tree = balanced(word.toLowerCase(), items);
  return items.length === 1 ? tree : { ...tree, position: parser.from(first) };
}

/** Spark balances long chains too, which shows in column names and keeps the tree shallow. */
function balanced(name: string, items: readonly ParsedExpression[]): ParsedExpression {
  const [only] = items;
  if (only !== undefined && items.length === 1) return only;
  const middle = Math.ceil(items.length / 2);
  return fn(name, balanced(name, items.slice(0, middle)), balanced(name, items.slice(middle)));
}

function negation(parser: Parser): ParsedExpression {
  const first = parser.peek();
  if (parser.acceptOneOf("NOT", "!") !== undefined) {
    const child = parser.nested(() => negation(parser));
    return { ...fn("not", child), position: parser.from(first) };
  }
  const left = comparison(parser);
  const negated = parser.at("NOT") && NEGATABLE.has(parser.peek(1).key) && parser.accept("NOT");
  const test = predicate(parser, left, negated);
  return test === undefined ? left : { ...test, position: parser.from(first) };
}

function comparison(parser: Parser): ParsedExpression {
  const first = parser.peek();
  return parser.chain(existsOrOperand(parser), (left) => {
    const name = COMPARISONS[parser.peek().key];
    if (name === undefined) return undefined;
    parser.next();
    const compared = { ...fn(name === "!=" ? "=" : name, left, operand(parser)), position: parser.from(first) };
    return not(compared, name === "!=");
  });
}

function existsOrOperand(parser: Parser): ParsedExpression {
  if (!parser.at("EXISTS", "(") || !parser.atQuery(2)) return operand(parser);
  const first = parser.next();
  const plan = parser.bracketed(() => parser.query());
  return { kind: "query", form: "exists", plan, values: [], position: parser.from(first) };
}

function not(test: ParsedExpression, negated: boolean): ParsedExpression {
  return negated ? { ...fn("not", test), position: test.position } : test;
}

function predicate(parser: Parser, left: ParsedExpression, negated: boolean): ParsedExpression | undefined {
  if (parser.accept("IS")) return isPredicate(parser, left);
  if (parser.accept("IN")) return not(inPredicate(parser, left), negated);
  if (parser.acceptOneOf("RLIKE", "REGEXP") !== undefined) return not(fn("rlike", left, comparison(parser)), negated);
  if (parser.accept("BETWEEN")) {
    const lower = comparison(parser);
    parser.expect("AND");
    return not(fn("between", left, lower, comparison(parser)), negated);
  }
  const like = parser.acceptOneOf("LIKE", "ILIKE");
  return like && likePredicate(parser, like.toLowerCase(), left, negated);
}

function isPredicate(parser: Parser, left: ParsedExpression): ParsedExpression {
  const negated = parser.accept("NOT");
  const word = parser.expectOneOf("NULL", "UNKNOWN", "TRUE", "FALSE", "DISTINCT");
  if (word === "NULL" || word === "UNKNOWN") return fn(negated ? "isnotnull" : "isnull", left);
  if (word !== "DISTINCT") return not(fn("<=>", left, word === "TRUE" ? TRUE : FALSE), negated);
  parser.expect("FROM");
  return not(fn("<=>", left, comparison(parser)), !negated);
}

function inPredicate(parser: Parser, left: ParsedExpression): ParsedExpression {
  if (!parser.at("(") || !parser.atQuery(1)) {
    return { kind: "function", name: "in", args: [left, ...parser.bracketed(() => parser.expressions())] };
  }
  const values = rowMembers(left);
  return { kind: "query", form: "in", plan: parser.bracketed(() => parser.query()), values };
}

function likePredicate(parser: Parser, name: string, left: ParsedExpression, negated: boolean): ParsedExpression {
  const quantifier = parser.peek(1).key === "(" ? parser.acceptOneOf("ANY", "SOME", "ALL") : undefined;
  if (quantifier !== undefined) {
    const tests = parser.bracketedList(() => not(fn(name, left, parser.expression()), negated));
    return balanced(quantifier === "ALL" ? "and" : "or", tests);
  }
  const pattern = comparison(parser);
  if (!parser.accept("ESCAPE")) return not(fn(name, left, pattern), negated);
  const first = parser.peek();
  const escape = parser.string();
  if (escape.length !== 1) {
    throw parseError("INVALID_ESC", `The escape string '${escape}' must be one character.`, parser.from(first));
  }
  return not(fn(name, left, pattern, literal(escape, STRING)), negated);
}
