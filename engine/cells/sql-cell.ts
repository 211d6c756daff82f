import { SparkError } from "../errors.ts";
import { DISPLAY } from "../host/run-scope.ts";
import { splitStatements } from "../sql/parse/parse.ts";
import { activeSession } from "./globals.ts";
import { placed, positionAt } from "./rewrite/position.ts";
import type { Run } from "./run.ts";

/** Runs each statement in turn and shows its result. The first failure ends the cell. */
export async function runSql(source: string, run: Run): Promise<void> {
  let current = { text: source, start: 0 };
  try {
    for (current of splitStatements(source)) {
      const output = await activeSession().sql(current.text)[DISPLAY]("rows");
      run.signal.throwIfAborted();
      if (output) run.emit(output);
    }
  } catch (error) {
    // A position may be in other text, such as a view's, and then the statement's start has to do.
    const position = error instanceof SparkError ? error.position : undefined;
    const within = position?.sql === current.text ? position.start : current.text.search(/\S/);
    throw placed(error, positionAt(source, current.start + within));
  }
}
