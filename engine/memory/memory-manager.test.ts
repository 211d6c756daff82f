import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { MemoryManager } from "./memory-manager.ts";
import { TaskMemory } from "./task-memory.ts";

const { signal } = new AbortController();

/** A region of 1,000 bytes, half of it protected, whose blocks of 100 can all be evicted. */
function region() {
  const regions = { onHeap: { bytes: 1000, protectedBytes: 500 }, offHeap: { bytes: 0, protectedBytes: 0 } };
  const manager = new MemoryManager(regions, async (mode, bytes) => {
    const whole = Math.ceil(bytes / 100) * 100;
    if (whole <= manager.pools[mode].storageUsed) manager.releaseStorage(mode, whole);
  });
  return {
    manager,
    pools: manager.pools.onHeap,
    store: (bytes) =>
      manager.acquireStorage({ mode: "onHeap", bytes, taskId: 0, block: { kind: "broadcast", broadcastId: 0 } }),
    execute: (bytes, taskId = 1) =>
      manager.acquireExecution({ mode: "onHeap", bytes, taskId, operator: "Sort", signal }),
  };
}

test("either side may borrow the whole region", async () => {
  expect(await region().store(1000)).toBeNull();
  expect(await region().execute(2000)).toBe(1000);
});

test("storage never takes memory that execution is using, and evicts nothing for a hopeless request", async () => {
  const { store, execute, pools } = region();
  await execute(700);
  await store(200);
  expect(await store(400)).toEqual({ cause: "largerThanRegion", freeBytes: 100 });
  expect([pools.storageUsed, pools.executionUsed]).toEqual([200, 700]);
});

test("execution evicts storage down to the protected size and no further", async () => {
  const { store, execute, pools } = region();
  await store(900);
  expect([await execute(250), pools.storageUsed]).toEqual([250, 700]);
  expect([await execute(1000), pools.storageUsed]).toEqual([250, 500]);
});

test("of two tasks each gets at most half", async () => {
  const { execute } = region();
  expect([await execute(100, 1), await execute(900, 2), await execute(900, 1)]).toEqual([100, 500, 400]);
});

test("a task waits while it cannot get a quarter of what two share", async () => {
  const { manager, execute } = region();
  await execute(1000, 1);
  const second = execute(300, 2);
  manager.releaseExecution("onHeap", 1, 200);
  expect(await Promise.race([second, setImmediate("waiting")])).toBe("waiting");
  manager.releaseExecution("onHeap", 1, 50);
  expect(await second).toBe(250);
});

test("a task does not wait for one that is waiting for it", async () => {
  const { manager, execute } = region();
  await execute(1000, 1);
  const second = execute(300, 2);
  void manager.whileStalled(1, new Promise(() => {}));
  expect(await second).toBe(0);
});

test("after a short grant a task spills its own other operators", async () => {
  const { manager, pools } = region();
  const task = new TaskMemory(manager, 1, signal, () => {});
  const sort = task.reserve("Sort", "onHeap", async () => sort.shrinkTo(0));
  await sort.growTo(800);
  expect([await task.reserve("Join", "onHeap").growTo(600), sort.bytes, task.peak]).toEqual([true, 0, 1000]);
  task.releaseAll();
  expect([pools.executionUsed, pools.executionByTask.size]).toEqual([0, 0]);
});
