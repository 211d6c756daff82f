import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { newCell } from "./document.ts";
import { applyEdit } from "./edits.ts";
import { applyChange, openedState } from "./state.ts";

const start = openedState({ cells: ["a", "b", "c"].map((id) => newCell("typescript", id, id)), conf: {} });
const sources = (state) => state.cells.map(({ source }) => source);
const typed = (cellId, from, to, copyId = "copy") => ({ type: "setSource", kind: "sql", cellId, from, to, copyId });
const after = (...edits) => sources(edits.reduce(applyEdit, start));

describe("edits", () => {
  it("moves a cell, and restores a deleted one to its place", () => {
    expect(after({ type: "move", cellId: "a", after: "b" })).toEqual(["b", "a", "c"]);
    expect(after({ type: "move", cellId: "c", after: null })).toEqual(["c", "a", "b"]);
    const deletion = { type: "delete", cellId: "b", source: "b" };
    expect(after(deletion)).toEqual(["a", "c"]);
    expect(after(deletion, { type: "restore", cellId: "b" })).toEqual(["a", "b", "c"]);
  });

  it("puts a run of keystrokes that lost a race into one copy", () => {
    const late = [typed("a", "a", "a1"), typed("a", "a1", "a12")];
    expect(after(typed("a", "a", "theirs"), ...late)).toEqual(["theirs", "a12", "b", "c"]);
  });

  it("keeps text that is typed into a deleted cell, and a cell whose deleter has not seen its text", () => {
    const deletion = { type: "delete", cellId: "a", source: "a" };
    expect(after(deletion, typed("a", "a", "new"))).toEqual(["b", "c", "new"]);
    expect(after(typed("a", "a", "new"), deletion)).toEqual(["new", "b", "c"]);
  });

  it("keeps each tab's last text, however their edits interleave", () => {
    const steps = fc.array(fc.tuple(fc.constantFrom("x", "y", "z"), fc.constantFrom("a", "b")), { maxLength: 30 });
    fc.assert(
      fc.property(steps, (order) => {
        const latest = new Map();
        let state = start;
        for (const [tab, cellId] of order) {
          const copyId = `${tab}-${cellId}`;
          const from = latest.get(copyId) ?? cellId;
          latest.set(copyId, from + tab);
          state = applyEdit(state, typed(cellId, from, from + tab, copyId));
        }
        expect(sources(state)).toEqual(expect.arrayContaining([...latest.values()]));
        expect(new Set(state.cells.map(({ id }) => id)).size).toBe(state.cells.length);
      }),
      { seed: 1 },
    );
  });
});

describe("runs", () => {
  const run = { id: "r", source: "a", status: "running", showsPrevious: true };
  const started = { type: "runStarted", cellId: "a", run, executionCount: 1 };
  const printed = (text) => ({ type: "printed", cellId: "a", outputs: [{ kind: "stream", name: "stdout", text }] });
  const ended = { type: "runEnded", cellId: "a", outcome: "succeeded" };
  const edited = (edit) => ({ type: "edited", edit });
  const cellAfter = (...changes) => changes.reduce(applyChange, start).cells[0];

  it("shows the previous result until the next run prints or ends", () => {
    const first = [started, printed("1"), printed("2"), ended];
    expect(cellAfter(...first, started).outputs).toMatchObject([{ text: "12" }]);
    expect(cellAfter(...first, started, printed("3")).outputs).toMatchObject([{ text: "3" }]);
    expect(cellAfter(...first, started, ended).outputs).toEqual([]);
  });

  it("finishes the run of a cell that was deleted meanwhile", () => {
    const deleted = edited({ type: "delete", cellId: "a", source: "a" });
    const cell = cellAfter(started, deleted, printed("1"), ended, edited({ type: "restore", cellId: "a" }));
    expect(cell).toMatchObject({ outputs: [{ text: "1" }], run: { status: "succeeded" } });
  });
});
