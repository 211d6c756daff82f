import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { ExplainMode, Statement } from "../tree/statement.ts";
import { structOf } from "../types/data-type.ts";
import { fields } from "./data-types.ts";
import { parseError, type Token } from "./lexer.ts";
import { objectName, tableName } from "./names.ts";
import type { Parser } from "./parser.ts";

/** Statements of Spark's that need a persistent catalog or a scripting engine. */
const REFUSED = new Set(
  `ADD ALTER ANALYZE BEGIN CALL COMMENT DECLARE DELETE EXECUTE INSERT LIST LOAD MERGE MSCK REPAIR REPLACE TRUNCATE
   UPDATE USE`.split(/\s+/),
);

type Command = (parser: Parser, first: Token) => Statement;

const COMMANDS: Readonly<Record<string, Command>> = {
  CREATE: create,
  DROP: drop,
  CACHE: cacheTable,
  UNCACHE: uncacheTable,
  CLEAR: clearCache,
  REFRESH: refresh,
  SET: set,
  RESET: (parser) => ({ kind: "reset", key: unquote(parser.remainder()) || undefined }),
  SHOW: show,
  DESC: describe,
  DESCRIBE: describe,
  EXPLAIN: explain,
};

export function statement(parser: Parser): Statement {
  const first = parser.peek();
  if (REFUSED.has(first.key)) throw parser.unsupported(`${first.key} statements`);
  const command = COMMANDS[first.key];
  return command === undefined ? { kind: "query", plan: parser.query() } : command(parser, parser.next());
}

function create(parser: Parser, first: Token): Statement {
  const replace = parser.accept("OR", "REPLACE");
  const global = parser.accept("GLOBAL");
  const temporary = parser.acceptOneOf("TEMP", "TEMPORARY") !== undefined;
  if (!temporary || !parser.accept("VIEW")) {
    const statementName = `CREATE ${temporary ? "TEMPORARY " : ""}${parser.next().key}`;
    throw parser.unsupported(`${statementName}: use CREATE TEMP VIEW, or write files with df.write`, first);
  }
  if (parser.accept("IF", "NOT", "EXISTS")) {
    throw parser.unsupported("IF NOT EXISTS on a temporary view, and neither does Spark: use OR REPLACE", first);
  }
  const name = viewName(parser);
  const isSource = parser.peek(parser.at("(") ? parser.afterBrackets() : 0).key === "USING";
  if (!isSource) return { kind: "createView", name, global, replace, query: viewQuery(parser) };
  const schema = parser.at("(") ? structOf(parser.bracketed(() => fields(parser))) : undefined;
  parser.expect("USING");
  const format = parser.qualifiedName().join(".");
  return { kind: "createViewUsing", name, global, replace, schema, format, options: options(parser) };
}

function viewName(parser: Parser): string {
  const first = parser.peek();
  const [name, ...rest] = objectName(parser);
  if (name !== undefined && rest.length === 0) return name;
  const message = `A temporary view's name has one part, but this is ${[name, ...rest].join(".")}.`;
  throw parseError("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", message, parser.from(first));
}

function viewQuery(parser: Parser): ParsedPlan {
  const first = parser.peek();
  const column = (): string => {
    const name = parser.name();
    if (parser.accept("COMMENT")) parser.string();
    return name;
  };
  const names = parser.at("(") ? parser.bracketedList(column) : undefined;
  const position = parser.from(first);
  if (parser.accept("COMMENT")) parser.string();
  parser.expect("AS");
  const child = parser.query();
  return names === undefined ? child : { kind: "toDF", names, child, position };
}

function options(parser: Parser): Record<string, string> {
  if (!parser.accept("OPTIONS")) return {};
  const entries = parser.bracketedList(() => {
    const key = parser.atName() ? parser.qualifiedName().join(".") : parser.string();
    parser.accept("=");
    const isBare = parser.peek().kind === "number" || parser.at("TRUE") || parser.at("FALSE");
    return [key, isBare ? parser.next().value.toLowerCase() : parser.string()] as const;
  });
  return Object.fromEntries(entries);
}

function drop(parser: Parser, first: Token): Statement {
  const kind = parser.at("TABLE") ? "dropTable" : "dropView";
  if (parser.acceptOneOf("VIEW", "TABLE") === undefined) throw parser.unsupported(`DROP ${parser.next().key}`, first);
  const ifExists = parser.accept("IF", "EXISTS");
  return { kind, table: tableName(parser), ifExists };
}

function cacheTable(parser: Parser): Statement {
  const lazy = parser.accept("LAZY");
  parser.expect("TABLE");
  const table = tableName(parser);
  const given = options(parser);
  const query = parser.accept("AS") || !parser.atEnd() ? parser.query() : undefined;
  return { kind: "cacheTable", table, lazy, options: given, query };
}

function uncacheTable(parser: Parser): Statement {
  parser.expect("TABLE");
  const ifExists = parser.accept("IF", "EXISTS");
  return { kind: "uncacheTable", table: tableName(parser), ifExists };
}

function clearCache(parser: Parser): Statement {
  parser.expect("CACHE");
  return { kind: "clearCache" };
}

function refresh(parser: Parser, first: Token): Statement {
  if (parser.accept("TABLE")) return { kind: "refreshTable", table: tableName(parser) };
  if (parser.accept("FUNCTION")) throw parser.unsupported("REFRESH FUNCTION", first);
  if (parser.atEnd()) throw parser.syntaxError("TABLE or a path");
  return { kind: "refreshPath", path: parser.peek().kind === "string" ? parser.string() : parser.remainder() };
}

function unquote(text: string): string {
  return text.trim().replace(/^`(.*)`$/s, "$1");
}

function set(parser: Parser, first: Token): Statement {
  if (parser.accept("TIME", "ZONE")) {
    const value = parser.accept("LOCAL") ? Intl.DateTimeFormat().resolvedOptions().timeZone : parser.string();
    return { kind: "set", key: "spark.sql.session.timeZone", value };
  }
  if ((parser.at("VAR") || parser.at("VARIABLE")) && parser.atName(1)) throw parser.unsupported("SQL variables", first);
  const text = parser.remainder();
  if (text === "" || text === "-v") return { kind: "set", verbose: text === "-v" };
  const [, key, value] = /^(`[^`]+`|[\w.:-]+)\s*(?:=(.*))?$/s.exec(text) ?? [];
  if (key === undefined) {
    const message = "Expected SET, SET key or SET key=value. Put a key with special characters in backticks.";
    throw parseError("INVALID_SET_SYNTAX", message, parser.from(first));
  }
  return { kind: "set", key: unquote(key), ...(value !== undefined && { value: unquote(value) }) };
}

function show(parser: Parser, first: Token): Statement {
  const namespace = (): string | undefined => parser.acceptOneOf("FROM", "IN") && parser.qualifiedName().join(".");
  const pattern = (): string | undefined => {
    parser.accept("LIKE");
    return parser.atEnd() ? undefined : parser.atName() ? parser.name() : parser.string();
  };
  const scope = parser.acceptOneOf("USER", "SYSTEM", "ALL");
  const subject = parser.next().key;
  switch (subject) {
    case "TABLES":
    case "VIEWS":
      return { kind: subject === "TABLES" ? "showTables" : "showViews", namespace: namespace(), pattern: pattern() };
    case "DATABASES":
    case "SCHEMAS":
    case "NAMESPACES":
      return { kind: "showDatabases", pattern: pattern() };
    case "CATALOGS":
      return { kind: "showCatalogs", pattern: pattern() };
    case "FUNCTIONS":
      return {
        kind: "showFunctions",
        scope: scope === "USER" ? "user" : scope === "SYSTEM" ? "system" : "all",
        pattern: pattern(),
      };
    case "COLUMNS":
      parser.expectOneOf("FROM", "IN");
      return { kind: "showColumns", table: tableName(parser) };
    default:
      throw parser.unsupported(`SHOW ${subject}`, first);
  }
}

function describe(parser: Parser, first: Token): Statement {
  if (parser.accept("FUNCTION")) {
    const extended = parser.accept("EXTENDED");
    return { kind: "describeFunction", extended, name: parser.next().value };
  }
  if (["DATABASE", "SCHEMA", "NAMESPACE"].includes(parser.peek().key) && parser.atName(1)) {
    throw parser.unsupported(`DESCRIBE ${parser.next().key}`, first);
  }
  if (parser.accept("QUERY") || parser.at("(") || (parser.atQuery() && !parser.at("TABLE"))) {
    return { kind: "describeQuery", plan: parser.query() };
  }
  parser.accept("TABLE");
  parser.acceptOneOf("EXTENDED", "FORMATTED");
  const table = tableName(parser);
  return { kind: "describeTable", table, column: parser.atEnd() ? undefined : parser.name() };
}

function explain(parser: Parser): Statement {
  const modes: ExplainMode[] = ["extended", "formatted", "cost", "codegen"];
  const mode = modes.find((name) => parser.accept(name.toUpperCase())) ?? "simple";
  return { kind: "explain", mode, statement: parser.nested(() => statement(parser)) };
}
