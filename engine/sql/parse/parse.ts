import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { Statement } from "../tree/statement.ts";
import { type DataType, type Schema, structOf } from "../types/data-type.ts";
import { dataType, fields } from "./data-types.ts";
import { expression, namedExpression } from "./expressions.ts";
import { parseError, type Token, tokenize } from "./lexer.ts";
import { type Parameters, Parser } from "./parser.ts";
import { query } from "./queries.ts";
import { statement } from "./statements.ts";

function parseWhole<T>(sql: string, rule: (parser: Parser) => T, parameters?: Parameters): T {
  const parser = new Parser(sql, { expression, query }, parameters);
  if (parser.peek().kind === "end") {
    throw parseError("PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement.", parser.from(parser.peek()));
  }
  const result = rule(parser);
  parser.expectEnd();
  return result;
}

/** A list gives the values of `?`, and an object those of `:name`. */
export function parseStatement(sql: string, parameters?: Parameters): Statement {
  return parseWhole(sql, statement, parameters);
}

/** An expression, which may end in an alias. */
export function parseExpression(text: string): ParsedExpression {
  return parseWhole(text, namedExpression);
}

export function parseDataType(text: string): DataType {
  return parseWhole(text, dataType);
}

/** `a INT, b STRING` or `STRUCT<a: INT, b: STRING>`. */
export function parseSchema(text: string): Schema {
  return parseWhole(text, (parser) => {
    const type = parser.at("STRUCT", "<") ? dataType(parser) : undefined;
    return type?.kind === "struct" ? type.fields : fields(parser);
  });
}

/** A type, or a list of fields that stands for a struct, as `from_json` takes. */
export function parseTypeOrSchema(text: string): DataType {
  return parseWhole(text, (parser) => {
    const isFieldList = (parser.atName(1) && !parser.at("INTERVAL")) || parser.peek(1).key === ":";
    return isFieldList ? structOf(fields(parser)) : dataType(parser);
  });
}

export function parseTableName(text: string): string[] {
  return parseWhole(text, (parser) => parser.qualifiedName());
}

/** Cuts a script at the semicolons outside strings and comments. Empty statements are left out. */
export function splitStatements(sql: string): { text: string; start: number }[] {
  const statements: Token[][] = [[]];
  for (const token of tokenize(sql)) {
    if (token.key === ";") statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.flatMap((tokens) => {
    const start = tokens[0]?.start;
    return start === undefined ? [] : [{ text: sql.slice(start, tokens.at(-1)?.end), start }];
  });
}
