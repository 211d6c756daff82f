import type { ParsedPlan, ParsedSetOperation, With } from "../tree/parsed-plan.ts";
import { parseError } from "./lexer.ts";
import { nameList, plainName, tableName } from "./names.ts";
import type { Parser } from "./parser.ts";
import { pipeOperator } from "./pipes.ts";
import { fromClause, inlineTable } from "./relations.ts";
import { organized, selectQuery } from "./select.ts";

const SET_OPERATORS = { UNION: "union", EXCEPT: "except", MINUS: "except", INTERSECT: "intersect" } as const;
type SetWord = keyof typeof SET_OPERATORS;

export function query(parser: Parser): ParsedPlan {
  const first = parser.peek();
  if (!parser.accept("WITH")) return pipeline(parser);
  const recursive = parser.peek(1).key !== "AS" && parser.accept("RECURSIVE");
  const tables = parser.separated(() => commonTable(parser));
  const names = tables.map(({ name }) => name.toLowerCase());
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) {
    throw parseError("DUPLICATED_CTE_NAMES", `WITH defines \`${repeated}\` more than once.`, parser.from(first));
  }
  return { kind: "with", recursive, tables, child: pipeline(parser) };
}

function commonTable(parser: Parser): With["tables"][number] {
  const first = parser.peek();
  const name = plainName(parser);
  const names = parser.at("(") && !parser.atQuery(1) ? nameList(parser) : undefined;
  const position = parser.from(first);
  parser.accept("AS");
  const child = parser.bracketed(() => parser.query());
  return { name, plan: names === undefined ? child : { kind: "toDF", names, child, position } };
}

function pipeline(parser: Parser): ParsedPlan {
  return parser.chain(organized(parser, unions(parser)), (left) => {
    if (!parser.accept("|>")) return undefined;
    const words: SetWord[] = ["UNION", "EXCEPT", "MINUS", "INTERSECT"];
    return setOperation(parser, left, words, queryPrimary) ?? pipeOperator(parser, left);
  });
}

function unions(parser: Parser): ParsedPlan {
  return parser.chain(intersections(parser), (first) => {
    // A run of UNION ALL counts as one link, since the analyzer flattens it without recursion.
    let plan = setOperation(parser, first, ["UNION", "EXCEPT", "MINUS"], intersections);
    while (plan?.kind === "union" && plan.all && parser.at("UNION", "ALL")) {
      plan = setOperation(parser, plan, ["UNION"], intersections);
    }
    return plan;
  });
}

function intersections(parser: Parser): ParsedPlan {
  return parser.chain(queryPrimary(parser), (left) => setOperation(parser, left, ["INTERSECT"], queryPrimary));
}

function setOperation(
  parser: Parser,
  left: ParsedPlan,
  words: SetWord[],
  operand: (parser: Parser) => ParsedPlan,
): ParsedSetOperation | undefined {
  const first = parser.peek();
  const word = parser.acceptOneOf(...words);
  if (word === undefined) return undefined;
  const all = parser.acceptOneOf("ALL", "DISTINCT") === "ALL";
  const position = parser.from(first);
  return { kind: SET_OPERATORS[word], all, left, right: operand(parser), position };
}

function queryPrimary(parser: Parser): ParsedPlan {
  if (parser.at("SELECT")) return selectQuery(parser);
  if (parser.at("VALUES")) return inlineTable(parser);
  if (parser.at("(")) return parser.bracketed(() => parser.query());
  if (parser.accept("TABLE")) return tableName(parser);
  if (!parser.accept("FROM")) throw parser.syntaxError("a query");
  const input = fromClause(parser);
  return parser.at("SELECT") ? selectQuery(parser, input) : input;
}
