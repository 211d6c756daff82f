import type { Reservation, Task } from "../executor/kernel.ts";

/** Less than this is never spilled, so that an operator with no grant at all still gets on. */
const LEAST_SPILL_BYTES = 64 * 1024;

/** An operator's execution memory. Like Spark's collections, it asks for twice its size whenever it outgrows what it has. */
export class SpillBudget {
  private readonly reservation: Reservation;

  /** `spill` is called when another operator of the task is short. */
  constructor(
    private readonly operator: string,
    private readonly task: Task,
    spill: () => Promise<void>,
  ) {
    this.reservation = task.reserve(operator, spill, "onHeap");
  }

  /** False means that the operator must spill now. */
  async covers(bytes: number): Promise<boolean> {
    if (bytes > this.reservation.bytes) await this.reservation.growTo(2 * bytes);
    return bytes <= Math.max(this.reservation.bytes, LEAST_SPILL_BYTES);
  }

  spilled(memoryBytes: number, diskBytes: number): void {
    this.task.recordSpill(this.operator, memoryBytes, diskBytes);
    this.keep(0);
  }

  keep(bytes: number): void {
    this.reservation.shrinkTo(bytes);
  }
}
