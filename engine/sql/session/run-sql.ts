import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { Statement } from "../tree/statement.ts";
import { runCommand } from "./commands/run-command.ts";
import { runReset, runSet } from "./commands/set.ts";
import { Frame } from "./frame.ts";
import type { Session } from "./session.ts";

/** A query is only analyzed. A command runs in its turn, whether or not anyone reads its answer. */
export function runSql(session: Session, parse: () => Statement): Frame {
  const known = (plan: ParsedPlan): Frame => new Frame(session, [], () => plan);
  try {
    const statement = parse();
    switch (statement.kind) {
      case "query":
        return known(statement.plan);
      case "set":
        return known(runSet(statement, session.conf));
      case "reset":
        return known(runReset(statement.key, session.conf, session.shared.initial.explicit));
      default:
        return new Frame(session, [], (_, settings) => runCommand(statement, session, settings), "command");
    }
  } catch (error) {
    // It fails as a faulty analysis does, so that callers have one kind of failure to handle.
    return new Frame(session, [], () => Promise.reject(error), "command");
  }
}
