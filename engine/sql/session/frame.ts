// A DataFrame's place in the queue. Its analysis is queued when it is made, so that it binds to the views,
// settings and files of that moment without an await.
//
// A failure must be reported once, where the user can handle it. So whatever builds on a frame claims the
// frame's promise and fails in its place, and only the last of a chain is left to fail the cell.
import type { Settings } from "../../config/conf.ts";
import { illegalArgument, messageOf } from "../../errors.ts";
import { analysisError } from "../analyze/errors.ts";
import { currentScope, warn } from "../../host/run-scope.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { Query } from "./query.ts";
import type { Session } from "./session.ts";

export type Build = (inputs: readonly Query[], settings: Settings) => ParsedPlan | Promise<ParsedPlan>;

export class Frame {
  variable: string | undefined;
  private readonly analysis: Promise<Query>;
  private outcome: { readonly query: Query } | { readonly error: unknown } | undefined;
  private isClaimed = false;
  private readonly stopped = currentScope().signal;
  private executed: Query | undefined;

  constructor(
    readonly session: Session,
    inputs: readonly Frame[],
    build: Build,
    turn: "query" | "command" = "query",
  ) {
    const { shared, backend } = session;
    const settings = session.conf.current;
    const queries = inputs.map((input) => input.claim(settings));
    const analyze = async (): Promise<Query> => {
      const parsed = await build(await Promise.all(queries.map((query) => query())), settings);
      const query = await Query.analyze(session, parsed, settings);
      if (this.variable !== undefined) session.cache.label(query.plan, this.variable);
      return query;
    };
    backend.warmUp();
    this.analysis = backend.queue[turn](() => {
      // One at a time, so that `df.col` finds its DataFrame analyzed.
      const analysis = shared.analyses.then(analyze);
      shared.analyses = analysis.then(
        (query) => void (this.outcome = { query }),
        (error: unknown) => void (this.outcome = { error }),
      );
      return analysis;
    });
    outsideCell(this.analysis, (error) => {
      if (turn === "command" && !this.isClaimed) warnOfFailure(error);
    });
  }

  /** The analyzed plan, for an analysis that was queued later. */
  get plan(): LogicalPlan {
    const { outcome } = this;
    if (outcome === undefined) throw neverAnalyzed();
    if ("error" in outcome) throw outcome.error;
    return outcome.query.plan;
  }

  /** The columns, once they are known. */
  get output(): Query["output"] | undefined {
    return this.analyzed?.output;
  }

  derive(others: readonly Frame[], build: (input: Query, ...others: Query[]) => ReturnType<Build>): Frame {
    if (!others.every((other) => other instanceof Frame)) throw illegalArgument("The argument must be a DataFrame.");
    if (others.some((other) => other.session.shared !== this.session.shared)) {
      throw illegalArgument("One of these DataFrames belongs to a session that was stopped. Make it again.");
    }
    return new Frame(this.session, [this, ...others], ([input, ...rest]) => build(input!, ...rest));
  }

  /** Runs an action over a plan of its own. */
  query<T>(work: (query: Query) => T | Promise<T>): Promise<T> {
    const query = this.claim();
    return this.session.backend.queue.query(async () => work(await query()));
  }

  /** Runs an action on the one plan that this frame keeps, as `collect` and `explain` do in Spark. */
  execute<T>(work: (query: Query) => T | Promise<T>): Promise<T> {
    return this.query((query) => work(this.kept(query)));
  }

  command<T>(work: (query: Query) => T | Promise<T>): Promise<T> {
    const query = this.claim();
    return this.session.backend.queue.command(async () => work(await query()));
  }

  /**
   * A command whose promise the user never holds, and after which the kept plan is out of date. It claims
   * nothing, so that no later action can hide its own failure.
   */
  change(work: (query: Query) => void | Promise<void>): void {
    const { session } = this;
    const settings = session.conf.current;
    const done = session.backend.queue.command(async () => {
      this.executed = undefined;
      if (this.analyzed) await work(new Query(session, this.analyzed.parsed, this.analyzed.plan, settings));
    });
    outsideCell(done, warnOfFailure);
  }

  label(variable: string): void {
    this.variable ??= variable;
    if (this.analyzed) this.session.cache.label(this.analyzed.plan, this.variable);
  }

  kept(query: Query): Query {
    if (!this.executed?.isPlanned) this.executed = query;
    return this.executed;
  }

  /** Takes over the reporting of this frame's failure, and gives a way to its query under the caller's settings. */
  claim(settings = this.session.conf.current): () => Promise<Query> {
    this.isClaimed = true;
    this.analysis.catch(() => {});
    return async () => {
      const { parsed, plan } = await this.analysis.catch((error: unknown) => {
        throw this.stopped.aborted && !currentScope().signal.aborted ? neverAnalyzed() : error;
      });
      return new Query(this.session, parsed, plan, settings);
    };
  }

  private get analyzed(): Query | undefined {
    return this.outcome && "query" in this.outcome ? this.outcome.query : undefined;
  }
}

/** Outside a cell there is no run to fail, and an unhandled rejection would end the program. */
function outsideCell(promise: Promise<unknown>, onFailure: (error: unknown) => void): void {
  if (currentScope().runId === null) promise.catch(onFailure);
}

function neverAnalyzed(): Error {
  return analysisError(null, "The cell that made this DataFrame was stopped before it was ready. Run that cell again.");
}

function warnOfFailure(error: unknown): void {
  warn(`A command failed: ${messageOf(error)}`);
}
