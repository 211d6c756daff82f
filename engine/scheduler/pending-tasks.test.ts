import { expect, test } from "vitest";
import { PendingTasks } from "./pending-tasks.ts";

function threeOnExecutorZero() {
  const clock = { now: 0 };
  const tasks = new PendingTasks(3000, () => clock.now);
  for (const index of [0, 1, 2]) tasks.add(index, ["0"]);
  return { clock, tasks };
}

test("a task waits for the executor that holds its block, counted from the last local start", () => {
  const { clock, tasks } = threeOnExecutorZero();
  clock.now = 2000;
  expect(tasks.take("0", false)).toEqual({ index: 0, locality: "PROCESS_LOCAL" });
  clock.now = 4999;
  expect(tasks.take("1", false)).toBeNull();
  clock.now = 5000;
  expect(tasks.take("1", false)).toEqual({ index: 1, locality: "NODE_LOCAL" });
});

test("no task waits for an executor that is gone", () => {
  const { tasks } = threeOnExecutorZero();
  tasks.forgetExecutor("0");
  expect(tasks.take("1", true)).toEqual({ index: 0, locality: "PROCESS_LOCAL" });
});
