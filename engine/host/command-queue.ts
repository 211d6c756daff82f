import { currentScope } from "./run-scope.ts";

const ignore = (): void => {};

/**
 * Keeps calls that nobody awaits in order. A command changes what later calls see, so it waits for
 * everything before it. A query waits only for earlier commands, so queries can run side by side.
 * Queued work must not wait for work that it queues itself.
 */
export class CommandQueue {
  private commands: Promise<unknown> = Promise.resolve();
  private everything: Promise<unknown> = Promise.resolve();
  private fresh = 0;

  /** Whether something was queued with no `await` since, which in PySpark would have run before the next line. */
  get hasFreshWork(): boolean {
    return this.fresh > 0;
  }

  command<T>(work: () => T | Promise<T>): Promise<T> {
    return this.promised(unlessStopped(work));
  }

  /** A command that Stop does not drop, for a change that the caller's object already shows. */
  promised<T>(work: () => T | Promise<T>): Promise<T> {
    const done = this.start(this.everything, work);
    this.commands = this.everything = done.then(ignore, ignore);
    return currentScope().track(done);
  }

  query<T>(work: () => T | Promise<T>): Promise<T> {
    const done = this.start(this.commands, unlessStopped(work));
    const earlier = this.everything;
    this.everything = done.then(ignore, ignore).then(() => earlier);
    return currentScope().track(done);
  }

  private start<T>(turn: Promise<unknown>, work: () => T | Promise<T>): Promise<T> {
    this.fresh++;
    queueMicrotask(() => this.fresh--);
    const caller = new Error("called from");
    return turn
      .then(() => work())
      .catch((error: unknown) => {
        throw withCaller(error, caller);
      });
  }
}

function unlessStopped<T>(work: () => T): () => T {
  const { signal } = currentScope();
  return () => {
    signal.throwIfAborted();
    return work();
  };
}

/** Queued work fails far from the user's line, so that line is added to the error's stack. */
function withCaller(error: unknown, caller: Error): unknown {
  if (error instanceof Error) error.stack += `\n${caller.stack?.replace(/^.*\n/, "")}`;
  return error;
}
