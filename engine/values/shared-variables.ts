// The executors' side of accumulators and broadcast variables.
import { type Packed, type Reference, SEND } from "../closure/sendable.ts";
import { SparkError } from "../errors.ts";
import type { Task } from "../executor/kernel.ts";
import type { AccumulatorUpdate } from "../executor/protocol.ts";
import type { BroadcastData } from "../scheduler/lineage.ts";
import { latestTask, liveTasks } from "./live-tasks.ts";
import { serialize } from "./serializer.ts";

/** How an accumulator of any type adds up, as PySpark's AccumulatorParam. */
export interface AccumulatorParam<T> {
  zero(initial: T): T;
  addInPlace(total: T, term: T): T;
}

export interface AccumulatorData {
  readonly id: number;
  /** Of `{ zero, param }`, where no param means plain addition. */
  readonly start: Packed;
}

export interface AccumulatorStart {
  readonly zero: unknown;
  readonly param: AccumulatorParam<unknown> | null;
}

export function broadcastDestroyed(id: number): SparkError {
  return new SparkError(null, `Attempted to use Broadcast(${id}) after it was destroyed.`);
}

export function accumulate(param: AccumulatorParam<unknown> | null, total: unknown, term: unknown): unknown {
  if (param !== null) return param.addInPlace(total, term);
  if (typeof term !== typeof total)
    throw new TypeError(`This accumulator adds a ${typeof total}, not a ${typeof term}.`);
  return (total as number) + (term as number);
}

/** A task's own share of an accumulator, which the driver adds in when the task succeeds. */
class TaskAccumulator {
  total: unknown;
  changed = false;

  constructor(
    public owner: SharedVariables,
    private readonly reference: Reference,
    private readonly start: AccumulatorStart,
  ) {
    this.total = start.zero;
  }

  get id(): number {
    return (this.reference.data as AccumulatorData).id;
  }

  add(term: unknown): void {
    if (this.owner.isClosed) this.moveToRunningTask();
    this.total = accumulate(this.start.param, this.total, term);
    this.changed = true;
  }

  private moveToRunningTask(): void {
    const running = latestTask();
    if (!(running instanceof SharedVariables)) return;
    const { param, zero } = this.start;
    this.total = param === null ? zero : param.zero(this.total);
    this.owner = running;
    running.ready.push(this);
  }

  get value(): never {
    throw new SparkError(null, "Accumulator.value cannot be accessed inside tasks. Tasks can only add to it.");
  }

  [SEND](): Reference {
    return this.reference;
  }
}

export class SharedVariables {
  private readonly accumulators = new Map<number, Promise<TaskAccumulator>>();
  readonly ready: TaskAccumulator[] = [];
  isClosed = false;

  constructor(private readonly task: Task) {
    liveTasks.add(this);
  }

  close(): void {
    this.isClosed = true;
    liveTasks.delete(this);
  }

  revive(reference: Reference): Promise<unknown> {
    return reference.kind === "accumulator" ? this.accumulator(reference) : this.broadcast(reference);
  }

  updates(): AccumulatorUpdate[] {
    this.close();
    return this.ready.filter(({ changed }) => changed).map(({ id, total }) => ({ id, value: serialize([total]) }));
  }

  private accumulator(reference: Reference): Promise<TaskAccumulator> {
    const { id, start } = reference.data as AccumulatorData;
    const create = async (): Promise<TaskAccumulator> => {
      const accumulator = new TaskAccumulator(this, reference, await this.task.unpack<AccumulatorStart>(start));
      this.ready.push(accumulator);
      return accumulator;
    };
    const accumulator = this.accumulators.get(id) ?? create();
    this.accumulators.set(id, accumulator);
    return accumulator;
  }

  private async broadcast(reference: Reference): Promise<unknown> {
    const data = reference.data as BroadcastData;
    // The reader is left open, which keeps the block in memory for as long as the task can use the value.
    const first = await this.task.broadcast<unknown[]>(data)[Symbol.asyncIterator]().next();
    const [value] = first.value as unknown[];
    return { id: data.id, value, [SEND]: () => reference };
  }
}
