import type { ParsedExpression, Star } from "../tree/parsed-expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import { namedExpression } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { join, sampled } from "./relations.ts";
import { pivotOrUnpivot } from "./reshape.ts";
import { organized, selectQuery } from "./select.ts";

const ALL_COLUMNS: Star = { kind: "star", target: [] };

/** Reads what follows `|>`, other than a set operation. */
export function pipeOperator(parser: Parser, child: ParsedPlan): ParsedPlan {
  const namedList = (): ParsedExpression[] => parser.separated(() => namedExpression(parser));
  if (parser.at("SELECT")) return selectQuery(parser, child);
  if (parser.accept("EXTEND")) return { kind: "select", list: [ALL_COLUMNS, ...namedList()], child };
  if (parser.accept("AS")) return { kind: "alias", name: parser.name(), child };
  if (parser.accept("WHERE")) return { kind: "where", condition: parser.expression(), child: sealed(child) };
  if (parser.accept("DROP")) {
    return {
      kind: "select",
      list: [{ ...ALL_COLUMNS, except: parser.separated(() => parser.qualifiedName()) }],
      child,
    };
  }
  if (parser.accept("SET")) return assignments(parser, child);
  if (parser.accept("AGGREGATE")) {
    const aggregates = parser.at("GROUP", "BY") ? [] : namedList();
    const keys = parser.accept("GROUP", "BY") ? namedList() : [];
    if (keys.some(({ kind }) => kind === "literal")) throw parser.unsupported("positions in the GROUP BY of a pipe");
    const grouping = keys.map((key) => ({ kind: "key", key }) as const);
    return { kind: "groupBy", grouping, list: [...keys, ...aggregates], ordinals: false, child };
  }
  const next = parser.peek();
  const plan =
    join(parser, child) ?? pivotOrUnpivot(parser, child) ?? organized(parser, sampled(parser, sealed(child)));
  if (parser.peek() === next) throw parser.syntaxError("a pipe operator");
  return plan;
}

/** Hides the columns that a step has dropped from the steps after it. */
function sealed(child: ParsedPlan): ParsedPlan {
  const isStep = child.kind === "select" || child.kind === "groupBy";
  return isStep ? { kind: "alias", name: "__auto_generated_subquery_name", child } : child;
}

function assignments(parser: Parser, input: ParsedPlan): ParsedPlan {
  const columns = parser.separated(() => {
    const name = parser.name();
    parser.expect("=");
    return [name, parser.expression()] as const;
  });
  return columns.reduce<ParsedPlan>(
    (child, column) => ({ kind: "withColumns", columns: [column], mustExist: true, child }),
    input,
  );
}
