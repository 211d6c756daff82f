import { notebookText } from "../server/testing/served.ts";
import { button, cellsOf, expect, sourceOf, test, typeAtEnd } from "./fixtures.ts";

test("the keyboard adds, writes, moves, retypes, deletes and restores cells", async ({ page, open, served, name }) => {
  const saved = () => served.saved(name).cells.map(({ kind, source }) => `${kind}: ${source}`);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await open(["first"]);
  await cellsOf(page).focus();
  await press("b");
  await page.keyboard.type("SELECT 1");
  await press("Escape", "q", "Alt+ArrowUp", "a");
  await page.keyboard.type("# Title");
  await press("Escape", "m");
  await expect(page.getByRole("heading", { name: "Title" })).toBeVisible();
  await expect.poll(saved).toEqual(["markdown: # Title", "sql: SELECT 1", "typescript: first"]);

  await press("ArrowDown", "d", "d");
  await expect.poll(saved).toEqual(["markdown: # Title", "typescript: first"]);
  await press("z", "ArrowUp", "Enter", "End", "s", "Shift+Enter");
  await expect(page.getByRole("heading", { name: "Titles" })).toBeVisible();
  await expect(cellsOf(page).nth(1)).toBeFocused();
  await expect.poll(saved).toEqual(["markdown: # Titles", "sql: SELECT 1", "typescript: first"]);
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
});

test("the pointer does the same, and an editor grows with its text", async ({ page, open, served, name }) => {
  await open(["first"]);
  await button(page, "+ Markdown").click();
  await page.keyboard.type("one");
  const added = cellsOf(page).nth(1);
  const { height } = (await added.boundingBox())!;
  await page.keyboard.type("\ntwo\nthree");
  await expect.poll(async () => (await added.boundingBox())!.height).toBe(height + 40);

  await button(added, "Cell type: Markdown").click();
  await page.getByRole("menuitemradio", { name: "SQL" }).click();
  await button(added, "Move up").click();
  await expect(cellsOf(page).first()).toHaveAttribute("data-kind", "sql");
  await button(cellsOf(page).first(), "Delete").click();
  await expect(cellsOf(page)).toHaveCount(1);
  await button(page, "Undo").click();
  await expect.poll(() => served.savedSources(name)).toEqual(["one\ntwo\nthree", "first"]);
});

test("Markdown is shown without its scripts, styles and forms", async ({ page, open }) => {
  const markdown = [
    "**Safe** [link](javascript:document.title='ran')",
    "<script>document.title = 'ran'</script><style>body { display: none }</style>",
    '<p style="position: fixed" onclick="document.title = \'ran\'">text</p><form><button>Run</button></form>',
  ];
  await open([["markdown", markdown.join("\n\n")]]);
  const cell = cellsOf(page).first();
  await expect(cell.locator("strong")).toBeVisible();
  await expect(cell.locator("script, style, form, [onclick], p[style], a[href]")).toHaveCount(0);
});

test("two tabs and the disk all see one notebook", async ({ page, open, served, name, context }) => {
  await open(["one"]);
  const other = await context.newPage();
  await other.goto(page.url());
  await typeAtEnd(cellsOf(other), "two");
  await expect(sourceOf(cellsOf(page))).toHaveText("onetwo");
  await expect.poll(() => served.savedSources(name)).toEqual(["onetwo"]);
  served.write(name, notebookText(["three"]));
  await expect(sourceOf(cellsOf(page))).toHaveText("three");
  await expect(sourceOf(cellsOf(other))).toHaveText("three");
});

test("edits made offline are saved on return, beside any that were made meanwhile", async ({
  page,
  open,
  served,
  name,
}) => {
  let isOffline = false;
  let cut = async () => {};
  await page.routeWebSocket(/socket/, async (socket) => {
    if (isOffline) return socket.close();
    socket.connectToServer();
    cut = () => socket.close();
  });
  await open(["a", "b"]);
  isOffline = true;
  await cut();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await typeAtEnd(cellsOf(page).nth(0), "12");
  await typeAtEnd(cellsOf(page).nth(1), "34");
  await expect(page.getByText("Not saved")).toBeVisible();
  served.write(name, notebookText(["a", "theirs"]));
  isOffline = false;

  // The change on disk may be noticed before the edits arrive or after. Either way, all three texts are kept.
  const everything = () => served.notebooks().filter((file) => file.startsWith(name.slice(0, -6)));
  await expect
    .poll(() => everything().flatMap((file) => served.savedSources(file)))
    .toEqual(expect.arrayContaining(["a12", "b34", "theirs"]));
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
});

test("the menu creates and opens notebooks, and the theme is remembered", async ({ page, open, name }) => {
  await open(["first"]);
  expect(page.url()).not.toContain("token");
  await button(page, "Theme").click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await expect(page.locator(".monaco-editor")).toHaveCSS("background-color", "rgb(27, 31, 39)");

  await button(page, /^Notebook:/).click();
  await page.getByRole("menuitem", { name: "New notebook" }).click();
  await page.getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByText(`${name} already exists`)).toBeVisible();
  await page.getByLabel("Name").fill("Q&A #1");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("Q&A #1 · Spillway");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 29)");

  await button(page, /^Notebook:/).click();
  await page.getByRole("menuitemradio", { name: name.replace(".ipynb", "") }).click();
  await expect(sourceOf(cellsOf(page))).toHaveText("first");
});

test("a long notebook has editors only near the screen", async ({ page, open }) => {
  await open(Array.from({ length: 200 }, (_, n) => `cell${n}`));
  await expect(sourceOf(cellsOf(page).first())).toHaveText("cell0");
  expect(await page.locator(".monaco-editor").count()).toBeLessThan(50);
  await cellsOf(page).last().scrollIntoViewIfNeeded();
  await expect(sourceOf(cellsOf(page).last())).toHaveText("cell199");
});
