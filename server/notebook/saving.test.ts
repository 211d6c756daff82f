import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { notebookText, Served } from "../testing/served.ts";
import { TestTab } from "../testing/test-tab.ts";

const served = new Served({ "first.ipynb": notebookText([]) });
beforeAll(() => served.start());
afterAll(() => served.dispose());

function open(name: string, id?: string) {
  served.write(name, notebookText(["one"]));
  return TestTab.open(served, name, id);
}

function savedWith(tab: TestTab, source: string) {
  return tab.until(({ save }) => tab.sources.includes(source) && save.kind === "saved");
}

it("has an edit on disk by the time it is shown as saved", async () => {
  const tab = await open("edit.ipynb");
  for (const [from, to] of [
    ["one", "two"],
    ["two", "three"],
  ]) {
    tab.type("c1", from, to);
    await savedWith(tab, to);
    expect(served.savedSources("edit.ipynb")).toEqual([to]);
  }
  expect(readdirSync(served.folder).filter((name) => name.startsWith("."))).toEqual([]);
});

it("keeps both versions when two tabs change one cell", async () => {
  const first = await open("tabs.ipynb");
  const second = await TestTab.open(served, "tabs.ipynb");
  first.type("c1", "one", "first's");
  await savedWith(second, "first's");
  second.type("c1", "one", "second's");
  await savedWith(first, "second's");
  expect(served.savedSources("tabs.ipynb")).toEqual(["first's", "second's"]);
  expect(first.state.notice?.text).toContain("Both versions are kept");
});

it("applies an edit once when a tab sends it again after a lost connection", async () => {
  const before = await open("again.ipynb", "same-tab");
  before.type("c1", "one", "two");
  before.type("c1", "two", "three");
  await savedWith(before, "three");
  const after = await TestTab.open(served, "again.ipynb", "same-tab");
  after.type("c1", "one", "two");
  after.type("c1", "two", "three");
  after.type("c1", "three", "four");
  await savedWith(after, "four");
  expect(after.sources).toEqual(["four"]);
});

it("loads a change on disk, and keeps unsaved edits in a copy if there are any", async () => {
  const tab = await open("disk.ipynb");
  served.write("disk.ipynb", notebookText(["from disk"]));
  await savedWith(tab, "from disk");
  expect(tab.state.notice).toBeNull();

  tab.type("c1", "from disk", "typed");
  await tab.until(() => tab.sources[0] === "typed");
  served.write("disk.ipynb", notebookText(["from disk again"]));
  await savedWith(tab, "from disk again");
  expect(tab.state.notice?.link).toBe("disk (conflict).ipynb");
  expect(served.savedSources("disk.ipynb")).toEqual(["from disk again"]);
  expect(served.savedSources("disk (conflict).ipynb")).toEqual(["typed"]);
});

it("leaves a file that has become unreadable alone, and saves to one copy meanwhile", async () => {
  const tab = await open("merge.ipynb");
  served.write("merge.ipynb", "<<<<<<< ours");
  tab.type("c1", "one", "two");
  await tab.until(({ save, notice }) => save.kind === "failed" && notice);
  tab.type("c1", "two", "three");
  await expect.poll(() => served.savedSources("merge (conflict).ipynb"), { timeout: 20_000 }).toEqual(["three"]);
  expect(served.read("merge.ipynb")).toBe("<<<<<<< ours");
  expect(tab.state.save).toEqual({ kind: "failed", message: expect.stringContaining("is not valid JSON") });

  served.write("merge.ipynb", notebookText(["merged"]));
  await savedWith(tab, "merged");
});

it("says when a save fails, and saves once it can", async () => {
  const tab = await open("sub/moved.ipynb");
  const folder = path.join(served.folder, "sub");
  renameSync(folder, `${folder}-away`);
  tab.type("c1", "one", "two");
  await tab.until(({ save }) => save.kind === "failed");
  rmSync(`${folder}-away`, { recursive: true });
  mkdirSync(folder);
  await savedWith(tab, "two");
  expect(served.savedSources("sub/moved.ipynb")).toEqual(["two"]);
});

it("saves the last edit when it is told to stop, and never rewrites a notebook that was only opened", async () => {
  const compact = JSON.stringify(JSON.parse(notebookText(["untouched"])));
  const own = await new Served({ "a.ipynb": notebookText(["one"]), "b.ipynb": compact }).start();
  onTestFinished(() => own.dispose());
  await TestTab.open(own, "b.ipynb");
  const tab = await TestTab.open(own, "a.ipynb");
  tab.type("c1", "one", "two");
  await tab.until(() => tab.sources[0] === "two");
  expect(await own.stop()).toBe(0);
  expect(own.savedSources("a.ipynb")).toEqual(["two"]);
  expect(own.read("b.ipynb")).toBe(compact);
});
