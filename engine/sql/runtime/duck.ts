import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { installFunctions } from "../functions/install.ts";
import { Feeds } from "./feeds.ts";

const SETTINGS = {
  // A statement runs on its caller's thread alone: tasks are the parallelism, and row order is repeatable.
  threads: "1",
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  enable_external_file_cache: "false",
  // The engine decides when to spill, and which side of a join is held.
  temp_directory: "",
  disabled_optimizers: "join_order,build_side_probe_side",
  max_expression_depth: "10000",
};
const INTERRUPT_EVERY_MS = 5;

async function connect(instance: DuckDBInstance): Promise<DuckDBConnection> {
  const connection = await instance.connect();
  // What a stream computes ahead of its reader should still be in the processor's cache when it is read.
  await connection.run("SET max_streaming_buffer_size = '1MiB'");
  return connection;
}

/** Calls that DuckDB has not answered yet. */
export class Calls {
  private readonly running = new Map<Promise<unknown>, DuckDBConnection | null>();

  async track<T>(connection: DuckDBConnection | null, call: Promise<T>): Promise<T> {
    this.running.set(call, connection);
    try {
      return await call;
    } finally {
      this.running.delete(call);
    }
  }

  /** An interrupt is lost on a call that is still queued, so it is repeated. */
  async interrupt(): Promise<void> {
    while (this.running.size > 0) {
      for (const connection of this.running.values()) connection?.interrupt();
      await Promise.race([Promise.allSettled(this.running.keys()), sleep(INTERRUPT_EVERY_MS)]);
    }
  }
}

/** One DuckDB and its connections. They keep no state, so any statement can take any idle one. */
export class Duck {
  readonly feeds: Feeds;
  private readonly calls = new Calls();
  private readonly connections = new Set<DuckDBConnection>();
  private readonly idle: DuckDBConnection[] = [];
  private readonly others = new Set<Duck>();
  private closing: Promise<void> | null = null;
  private onClosed?: () => void;

  private constructor(
    private readonly instance: DuckDBInstance,
    first: DuckDBConnection,
  ) {
    installFunctions(first);
    this.feeds = new Feeds(first);
    this.connections.add(first);
    this.idle.push(first);
  }

  static async open(settings: Readonly<Record<string, string>> = {}): Promise<Duck> {
    const instance = await DuckDBInstance.create(":memory:", { ...SETTINGS, ...settings });
    return new Duck(instance, await connect(instance));
  }

  /** A separate DuckDB, which is closed with this one at the latest. */
  openAnother(settings: Readonly<Record<string, string>>): Promise<Duck> {
    return this.call(null, async () => {
      const other = await Duck.open(settings);
      other.onClosed = () => this.others.delete(other);
      this.others.add(other);
      return other;
    });
  }

  get isClosed(): boolean {
    return this.closing !== null;
  }

  get busyConnections(): number {
    return this.connections.size - this.idle.length;
  }

  /** Every asynchronous call goes through here, so that `close` can wait for it. */
  call<T>(connection: DuckDBConnection | null, start: () => Promise<T>): Promise<T> {
    if (this.isClosed) return Promise.reject(new Error("The executor has stopped."));
    return this.calls.track(connection, start());
  }

  async take(): Promise<DuckDBConnection> {
    return (
      this.idle.pop() ??
      this.call(null, async () => {
        const connection = await connect(this.instance);
        this.connections.add(connection);
        return connection;
      })
    );
  }

  giveBack(connection: DuckDBConnection): void {
    this.idle.push(connection);
  }

  close(): Promise<void> {
    return (this.closing ??= this.calls.interrupt().then(async () => {
      // Closing blocks the thread, so messages that wait are answered first. Else the driver would take it for stuck.
      await setImmediate();
      await Promise.all([...this.others].map((other) => other.close()));
      for (const connection of this.connections) connection.closeSync();
      this.instance.closeSync();
      this.onClosed?.();
    }));
  }
}
