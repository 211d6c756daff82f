import type { SparkError, SqlPosition } from "../../errors.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import { parseError, type Token, tokenize } from "./lexer.ts";

/** How deep brackets, CASE, subqueries and types may nest. */
export const MAX_NESTING = 200;
/** How many operators or joins may follow one another. Chains of AND, OR and UNION ALL have no limit. */
export const MAX_CHAIN = 600;

export type Parameters = readonly ParsedExpression[] | Readonly<Record<string, ParsedExpression>>;

/** The two rules that nest within each other. They are passed in so that their files need not import each other. */
export interface Grammar {
  readonly expression: (parser: Parser) => ParsedExpression;
  readonly query: (parser: Parser) => ParsedPlan;
}

const QUERY_WORDS = new Set(["SELECT", "WITH", "VALUES", "FROM", "TABLE"]);
const AFTER_QUERY = new Set(") UNION INTERSECT EXCEPT MINUS ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET |>".split(" "));

/** A cursor over tokens. Keys are keywords in upper case, or symbols. */
export class Parser {
  private readonly tokens: readonly Token[];
  private readonly closers = new Map<number, number>();
  private readonly endToken: Token;
  private index = 0;
  private depth = 0;
  private positionalCount = 0;

  constructor(
    readonly sql: string,
    private readonly grammar: Grammar,
    private readonly parameters: Parameters = [],
  ) {
    this.tokens = tokenize(sql);
    this.endToken = { kind: "end", key: "", value: "", start: sql.length, end: sql.length };
    const open: number[] = [];
    for (const [index, token] of this.tokens.entries()) {
      if (token.key === "(" && open.push(index) > MAX_NESTING) throw this.tooDeep(token);
      if (token.key === ")") this.closers.set(open.pop() ?? -1, index);
    }
  }

  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? this.endToken;
  }

  next(): Token {
    const token = this.peek();
    if (token.kind === "end") throw this.syntaxError();
    this.index++;
    return token;
  }

  at(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  atName(ahead = 0): boolean {
    const { kind } = this.peek(ahead);
    return kind === "word" || kind === "quoted";
  }

  atEnd(): boolean {
    return this.peek().kind === "end" || this.at(";");
  }

  accept(...keys: string[]): boolean {
    if (!this.at(...keys)) return false;
    this.index += keys.length;
    return true;
  }

  acceptOneOf<Key extends string>(...keys: Key[]): Key | undefined {
    return keys.find((key) => this.accept(key));
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.accept(key)) throw this.syntaxError(`'${key}'`);
  }

  expectOneOf<Key extends string>(...keys: Key[]): Key {
    const key = this.acceptOneOf(...keys);
    if (key === undefined) throw this.syntaxError(keys.join(" or "));
    return key;
  }

  expectEnd(): void {
    while (this.accept(";"));
    if (this.peek().kind !== "end") throw this.syntaxError();
  }

  /** How far ahead the token after the bracket that opens `ahead` is. */
  afterBrackets(ahead = 0): number {
    return (this.closers.get(this.index + ahead) ?? this.tokens.length) + 1 - this.index;
  }

  /** Tells `((SELECT …) UNION …)` from `((SELECT …) + 1)` without backtracking. */
  atQuery(ahead = 0): boolean {
    const { key } = this.peek(ahead);
    if (key === "(") return this.atQuery(ahead + 1) && AFTER_QUERY.has(this.peek(this.afterBrackets(ahead)).key);
    if (!QUERY_WORDS.has(key)) return false;
    const following = this.peek(ahead + 1);
    return key === "SELECT" || following.kind !== "symbol" || following.key === "(";
  }

  name(): string {
    if (!this.atName()) throw this.syntaxError("a name");
    return this.next().value;
  }

  /** A name of several parts, such as `global_temp.trips`. */
  qualifiedName(): string[] {
    return this.separated(() => this.name(), ".");
  }

  string(): string {
    if (this.peek().kind === "string") return this.next().value;
    const parameter = this.parameter();
    if (parameter?.kind === "literal" && typeof parameter.value === "string") return parameter.value;
    throw this.syntaxError("a string");
  }

  integer(): number {
    if (!/^\d+$/.test(this.peek().key)) throw this.syntaxError("a whole number");
    return Number(this.next().value);
  }

  /** Reads `?` or `:name`, if one comes next, and gives its value. */
  parameter(): ParsedExpression | undefined {
    const first = this.peek();
    if (!this.accept("?") && !this.accept(":")) return undefined;
    const key = first.key === "?" ? String(this.positionalCount++) : this.name();
    const matchesForm = Array.isArray(this.parameters) === (first.key === "?");
    const value = Object.entries<ParsedExpression>(this.parameters).find(([name]) => name === key)?.[1];
    if (matchesForm && value !== undefined) return value;
    const name = first.key === "?" ? `number ${this.positionalCount}` : key;
    const message = `Found the unbound parameter ${name}. Give it a value in the second argument of spark.sql.`;
    throw parseError("UNBOUND_SQL_PARAMETER", message, this.from(first));
  }

  separated<T>(item: () => T, separator = ","): T[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  bracketed<T>(inside: () => T): T {
    this.expect("(");
    const result = inside();
    this.expect(")");
    return result;
  }

  bracketedList<T>(item: () => T): T[] {
    return this.bracketed(() => this.separated(item));
  }

  /** A list in brackets that may be empty. */
  argumentList<T>(item: () => T): T[] {
    return this.accept("(", ")") ? [] : this.bracketedList(item);
  }

  expression(): ParsedExpression {
    return this.nested(() => this.grammar.expression(this));
  }

  expressions(): ParsedExpression[] {
    return this.separated(() => this.expression());
  }

  query(): ParsedPlan {
    return this.nested(() => this.grammar.query(this));
  }

  nested<T>(rule: () => T): T {
    if (++this.depth > MAX_NESTING) throw this.tooDeep(this.peek());
    const result = rule();
    this.depth--;
    return result;
  }

  /** Applies `extend` until it gives nothing, as for `a + b + c`. */
  chain<T>(first: T, extend: (left: T) => T | undefined): T {
    let result = first;
    for (let length = 0; length <= MAX_CHAIN; length++) {
      const extended = extend(result);
      if (extended === undefined) return result;
      result = extended;
    }
    throw this.tooComplex(`More than ${MAX_CHAIN} operators follow one another`, this.peek(-1));
  }

  /** The rest of the statement, as written. */
  remainder(): string {
    const { start } = this.peek();
    this.index = this.tokens.findLastIndex((token) => token.key !== ";") + 1;
    return this.sql.slice(start, Math.max(start, this.peek(-1).end));
  }

  /** From a token to the last one read. */
  from(first: Token): SqlPosition {
    return { sql: this.sql, start: first.start, end: Math.max(first.end, this.peek(-1).end) };
  }

  syntaxError(expected?: string): SparkError {
    const token = this.peek();
    const text = this.sql.slice(token.start, token.end);
    const place = token.kind === "end" ? "end of input" : `'${text}'`;
    const hint = /^['"`]$/.test(text) ? ": this quote is never closed" : expected ? `: expected ${expected}` : "";
    return parseError("PARSE_SYNTAX_ERROR", `Syntax error at or near ${place}${hint}.`, this.from(token));
  }

  unsupported(feature: string, first: Token = this.peek()): SparkError {
    return parseError("UNSUPPORTED_FEATURE", `Spillway does not support ${feature}.`, this.from(first));
  }

  private tooDeep(token: Token): SparkError {
    return this.tooComplex(`It nests more than ${MAX_NESTING} levels deep`, token);
  }

  private tooComplex(reason: string, token: Token): SparkError {
    const message = `The statement is too complex to parse. ${reason}: split it into steps.`;
    return parseError("FAILED_TO_PARSE_TOO_COMPLEX", message, this.from(token));
  }
}
