import { intLiteral, literal } from "../tree/builders.ts";
import { fn, named } from "../tree/parsed-builders.ts";
import type { FunctionCall, ParsedExpression } from "../tree/parsed-expression.ts";
import { STRING } from "../types/data-type.ts";
import { dataType } from "./data-types.ts";
import type { Parser } from "./parser.ts";
import { sortItems, windowSpec } from "./windows.ts";

/** Reads an operand without predicates, so that `POSITION(a IN b)` does not take IN for one. */
type Operand = (parser: Parser) => ParsedExpression;

/** Reads what stands between a function's brackets, or nothing if it is an ordinary argument list. */
type SpecialForm = (parser: Parser, name: string, operand: Operand) => ParsedExpression | undefined;

const TIME_UNITS = new Set(
  "YEAR QUARTER MONTH WEEK DAY DAYOFYEAR HOUR MINUTE SECOND MILLISECOND MICROSECOND".split(" "),
);

const cast: SpecialForm = (parser, name) => {
  const child = parser.expression();
  parser.expect("AS");
  return { kind: "castTo", child, type: dataType(parser), mode: name === "cast" ? "ansi" : "try" };
};

const extract: SpecialForm = (parser, name) => {
  if (parser.peek(1).key !== "FROM") return undefined;
  const field = literal(parser.next().value, STRING);
  parser.expect("FROM");
  return fn(name, field, parser.expression());
};

/** Arguments that keywords may separate in place of commas. */
function keyworded(...keywords: string[]): SpecialForm {
  return (parser, name) => {
    if (parser.at(")")) return undefined;
    const args = [parser.expression()];
    while (parser.accept(",") || parser.accept(keywords[args.length - 1] ?? ",")) args.push(parser.expression());
    return fn(name, ...args);
  };
}

const position: SpecialForm = (parser, name, operand) => {
  const sought = operand(parser);
  const separator = parser.expectOneOf("IN", ",");
  return fn(separator === "IN" ? "locate" : name, sought, ...parser.expressions());
};

const trim: SpecialForm = (parser, name) => {
  const isColumn = [")", ","].includes(parser.peek(1).key);
  const side = isColumn ? undefined : parser.acceptOneOf("BOTH", "LEADING", "TRAILING");
  const first = parser.at("FROM") ? [] : [parser.expression()];
  const rest = parser.acceptOneOf("FROM", ",") === undefined ? [] : parser.expressions();
  return fn(side === "LEADING" ? "ltrim" : side === "TRAILING" ? "rtrim" : name, ...first, ...rest);
};

/** `timestampadd(DAY, 1, ts)`. With two arguments, `date_add(day, 1)` names a column. */
function withUnit(target: string): SpecialForm {
  return (parser, name) => {
    if (!TIME_UNITS.has(parser.peek().key) || parser.peek(1).key !== ",") return undefined;
    const unit = parser.next();
    parser.expect(",");
    const args = parser.expressions();
    if (args.length === 2) return fn(target, literal(unit.key, STRING), ...args);
    return fn(name, { kind: "column", parts: [unit.value] }, ...args);
  };
}

const SPECIAL_FORMS = new Map<string, SpecialForm>([
  ["cast", cast],
  ["try_cast", cast],
  ["extract", extract],
  ["substring", keyworded("FROM", "FOR")],
  ["substr", keyworded("FROM", "FOR")],
  ["overlay", keyworded("PLACING", "FROM", "FOR")],
  ["position", position],
  ["trim", trim],
  ...["timestampadd", "dateadd", "date_add"].map((name) => [name, withUnit("timestampadd")] as const),
  ...["timestampdiff", "datediff", "date_diff", "timediff"].map((name) => [name, withUnit("timestampdiff")] as const),
]);

/** Reads from the opening bracket on. */
export function functionCall(parser: Parser, name: string, operand: Operand): ParsedExpression {
  const first = parser.peek(-1);
  const inner = parser.bracketed(
    () => parser.nested(() => SPECIAL_FORMS.get(name)?.(parser, name, operand)) ?? ordinaryCall(parser, name),
  );
  const modified = inner.kind === "function" ? { ...inner, ...modifiers(parser) } : inner;
  const call = { ...modified, position: parser.from(first) };
  const isWindowed =
    parser.at("OVER") && (parser.peek(1).key === "(" || (parser.atName(1) && !parser.at("OVER", "FROM")));
  if (!isWindowed) return call;
  parser.next();
  return { kind: "over", child: call, window: windowSpec(parser), position: parser.from(first) };
}

function ordinaryCall(parser: Parser, name: string): FunctionCall {
  if (parser.at(")")) return fn(name);
  const isColumn = [")", ",", "."].includes(parser.peek(1).key);
  const distinct = !isColumn && parser.acceptOneOf("DISTINCT", "ALL") === "DISTINCT";
  if (name === "count" && !distinct && parser.at("*", ")") && parser.accept("*")) return fn(name, intLiteral(1));
  const args = parser.separated(() => {
    if (parser.peek(1).key === "=>") throw parser.unsupported("named arguments: give them in order");
    return name === "struct" ? structMember(parser) : parser.expression();
  });
  return { kind: "function", name, args, distinct, ...(parser.accept("IGNORE", "NULLS") && { ignoreNulls: true }) };
}

export function structMember(parser: Parser): ParsedExpression {
  const value = parser.expression();
  return parser.accept("AS") || parser.atName() ? named(value, parser.name()) : value;
}

function modifiers(parser: Parser): Partial<FunctionCall> {
  const clause = <T>(opening: string[], read: () => T): T | undefined => {
    if (!parser.accept(...opening)) return undefined;
    const result = read();
    parser.expect(")");
    return result;
  };
  const withinGroup = clause(["WITHIN", "GROUP", "(", "ORDER", "BY"], () => sortItems(parser));
  const filter = clause(["FILTER", "(", "WHERE"], () => parser.expression());
  parser.accept("RESPECT", "NULLS");
  return { withinGroup, filter, ...(parser.accept("IGNORE", "NULLS") && { ignoreNulls: true }) };
}
