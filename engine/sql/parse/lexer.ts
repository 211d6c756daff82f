import { SparkError, type SqlPosition } from "../../errors.ts";

export interface Token {
  readonly kind: "word" | "quoted" | "string" | "number" | "symbol" | "end";
  /** A word or number in upper case, or a symbol. Empty for strings and quoted names, which are never keywords. */
  readonly key: string;
  /** The text as written, or for a string or quoted name what it stands for. */
  readonly value: string;
  readonly start: number;
  readonly end: number;
}

const SPACE = /\s+|--[^\r\n]*/y;
const STRING = /[rR]?['"]/y;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?:bd|[lsydf])?(?![\p{L}\d_])/iuy;
const WORD = /[\p{L}\d_]+/uy;
// `>>` is left as two tokens, since it also closes nested types.
const SYMBOL = /<=>|<<|<=|>=|<>|!=|==|!<|!>|\|\||\|>|::|->|=>|\/\*\+|[^]/uy;

const ESCAPE = /\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|([01][0-7]{2})|([^]))/g;
const ESCAPES: Readonly<Record<string, string>> = {
  "0": "\0",
  b: "\b",
  n: "\n",
  r: "\r",
  t: "\t",
  Z: "\u001A",
  // LIKE patterns need these two backslashes.
  "%": "\\%",
  _: "\\_",
};

export function parseError(errorClass: string, message: string, position: SqlPosition): SparkError {
  return new SparkError(errorClass, message, { name: "ParseException", position });
}

/** A character that belongs to no token becomes a symbol, for the parser to refuse. */
export function tokenize(sql: string): Token[] {
  const tokens: Token[] = [];
  let inHint = false;
  let offset = 0;
  while (offset < sql.length) {
    const space = matchAt(SPACE, sql, offset);
    if (space !== undefined) {
      offset += space.length;
    } else if (sql.startsWith("/*", offset) && sql[offset + 2] !== "+") {
      offset = commentEnd(sql, offset);
    } else {
      const closesHint: boolean = inHint && sql.startsWith("*/", offset);
      const token: Token = closesHint ? plainToken("symbol", "*/", offset) : readToken(sql, offset, tokens.at(-1));
      inHint = token.key === "/*+" || (inHint && !closesHint);
      tokens.push(token);
      offset = token.end;
    }
  }
  return tokens;
}

function matchAt(pattern: RegExp, sql: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(sql)?.[0];
}

function plainToken(kind: Token["kind"], text: string, start: number): Token {
  return { kind, key: text.toUpperCase(), value: text, start, end: start + text.length };
}

function readToken(sql: string, start: number, previous: Token | undefined): Token {
  const opening = sql[start] === "`" ? "`" : matchAt(STRING, sql, start);
  const quoted = opening === undefined ? undefined : readQuoted(sql, start, opening);
  if (quoted !== undefined) return quoted;
  const followsName = sql[start] === "." && previous?.end === start && previous.kind === "quoted";
  const number = followsName ? undefined : matchAt(NUMBER, sql, start);
  if (number !== undefined) return plainToken("number", number, start);
  const word = matchAt(WORD, sql, start);
  return plainToken(word === undefined ? "symbol" : "word", word ?? matchAt(SYMBOL, sql, start) ?? "", start);
}

function readQuoted(sql: string, start: number, opening: string): Token | undefined {
  const quote = opening.slice(-1);
  const raw = opening.length > 1;
  const escapes = !raw && quote !== "`";
  const pieces: string[] = [];
  let pieceStart = start + opening.length;
  for (let index = pieceStart; index < sql.length; index++) {
    if (escapes && sql[index] === "\\") index++;
    else if (sql[index] === quote) {
      const piece = sql.slice(pieceStart, index);
      pieces.push(escapes ? unescape(piece) : piece);
      if (raw || sql[index + 1] !== quote) {
        return { kind: quote === "`" ? "quoted" : "string", key: "", value: pieces.join(quote), start, end: index + 1 };
      }
      pieceStart = ++index + 1;
    }
  }
  return undefined;
}

function unescape(text: string): string {
  return text.replace(ESCAPE, (_, short?: string, long?: string, octal?: string, character: string = "") => {
    const hex = short ?? long;
    if (hex !== undefined) return String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff));
    return octal === undefined ? (ESCAPES[character] ?? character) : String.fromCodePoint(parseInt(octal, 8));
  });
}

/** Bracketed comments nest. */
function commentEnd(sql: string, start: number): number {
  const marks = /\/\*(?!\+)|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(sql); mark !== null; mark = marks.exec(sql)) {
    depth += mark[0] === "*/" ? -1 : 1;
    if (depth === 0) return marks.lastIndex;
  }
  const position = { sql, start, end: start + 2 };
  throw parseError("UNCLOSED_BRACKETED_COMMENT", "Found an unclosed bracketed comment. End it with */.", position);
}
