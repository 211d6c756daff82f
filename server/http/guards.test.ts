import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { WebSocket } from "ws";
import { notebookText, Served } from "../testing/served.ts";
import { TestTab } from "../testing/test-tab.ts";
import { contentSecurityPolicy } from "./page.ts";

const served = new Served({ "a.ipynb": notebookText(["1"]), "notes.txt": notebookText(["2"]), "bad.ipynb": "{" });
const outside = path.join(served.home, "outside.ipynb");

beforeAll(async () => {
  writeFileSync(outside, notebookText(["secret"]));
  symlinkSync(outside, path.join(served.folder, "link.ipynb"));
  symlinkSync(served.home, path.join(served.folder, "up"));
  await served.start();
});
afterAll(() => served.dispose());

async function httpStatus(address: string, headers = {}) {
  const [response] = (await once(get(address, { headers }), "response")) as [IncomingMessage];
  return response.resume().statusCode;
}

function socketStatus(address: string, headers = {}) {
  return new Promise((resolve) => {
    const socket = new WebSocket(address, { headers });
    socket.on("unexpected-response", (_request, response) => resolve(response.resume().statusCode));
    socket.on("open", () => {
      socket.close();
      resolve(200);
    });
  });
}

function create(body: unknown) {
  return fetch(served.address("/api/notebooks"), { method: "POST", body: JSON.stringify(body) });
}

describe.each([
  ["HTTP", "/api/notebooks", httpStatus],
  ["a WebSocket", "/socket", socketStatus],
])("%s", (_name, pathname, status) => {
  it("needs the token, in the address or in the cookie that the address sets", async () => {
    const bare = served.url.origin + pathname;
    const cookie = (await fetch(served.address("/api/notebooks"))).headers.get("set-cookie")!;
    expect(cookie).toContain("HttpOnly");
    expect(await status(served.address(pathname))).toBe(200);
    expect(await status(bare, { cookie: cookie.split(";")[0] })).toBe(200);
    expect(await status(bare)).toBe(401);
    for (const token of ["", "0".repeat(48), "é".repeat(48)]) {
      expect(await status(served.address(pathname, { token }))).toBe(401);
    }
  });

  it("refuses another Host, even with the token", async () => {
    const { port } = served.url;
    expect(await status(served.address(pathname), { host: `localhost:${port}` })).toBe(200);
    for (const host of ["other.test", "localhost.other.test", "other.test@localhost", "localhost/other"]) {
      expect(await status(served.address(pathname), { host: `${host}:${port}` })).toBe(403);
    }
  });

  it("refuses another Origin, even with the token", async () => {
    expect(await status(served.address(pathname), { origin: served.url.origin })).toBe(200);
    for (const origin of ["http://other.test", "null", "http://127.0.0.1:1"]) {
      expect(await status(served.address(pathname), { origin })).toBe(403);
    }
  });
});

it("listens on loopback, and keeps even the page behind the token", async () => {
  expect(served.url.hostname).toBe("127.0.0.1");
  expect(await httpStatus(served.url.origin)).toBe(401);
});

it("allows no scripts but the page's own", () => {
  const policy = contentSecurityPolicy('<script src="/a.js"></script><script>go()</script>', served.url);
  const hash = createHash("sha256").update("go()").digest("base64");
  expect(policy.split("; ")).toEqual(
    expect.arrayContaining(["default-src 'none'", `script-src 'self' 'sha256-${hash}'`]),
  );
});

describe("files", () => {
  it.each(["../outside.ipynb", outside, "link.ipynb", "up/outside.ipynb", "notes.txt", "a.ipynb\0", ""])(
    "does not open %j",
    (name) => expect(TestTab.open(served, name)).rejects.toThrow("There is no notebook called"),
  );

  it("lists nothing through a link", async () => {
    const { notebooks } = await (await fetch(served.address("/api/notebooks"))).json();
    expect(notebooks.toSorted()).toEqual(["a.ipynb", "bad.ipynb"]);
  });

  it("serves nothing from beside the page", async () => {
    expect(await httpStatus(served.address("/..%2fcli.js"))).toBe(404);
    expect(await httpStatus(served.address("/..%5ccli.js"))).toBe(404);
  });

  it("says why a damaged notebook does not open, and leaves it alone", async () => {
    await expect(TestTab.open(served, "bad.ipynb")).rejects.toThrow("bad.ipynb is not valid JSON");
    expect(served.read("bad.ipynb")).toBe("{");
  });

  it("creates a notebook only under a new, plain name", async () => {
    const before = readdirSync(served.folder);
    for (const title of ["../new", "up/new", "..\\new", ".hidden", " "]) {
      expect((await create({ template: "blank", title })).status).toBe(400);
    }
    expect((await create({ template: "blank", title: "a" })).status).toBe(409);
    expect((await create({ template: "blank", title: "link" })).status).toBe(409);
    expect((await create({ template: "blank", title: "x".repeat(5000) })).status).toBe(413);
    expect(readdirSync(served.folder)).toEqual(before);
    expect(existsSync(path.join(served.home, "new.ipynb"))).toBe(false);
    expect(served.savedSources("a.ipynb")).toEqual(["1"]);
  });
});

describe("messages", () => {
  it("refuses malformed ones and goes on", async () => {
    const tab = await TestTab.open(served, "a.ipynb");
    const malformed = ["{", "null", '{"type":"format"}', '{"type":"run","cellIds":"c1"}', '{"type":"edit","seq":1}'];
    for (const message of malformed) tab.socket.send(message);
    tab.type("c1", "1", "x".repeat(1_000_001));
    await tab.until(() => tab.refusals.length === malformed.length + 1);
    tab.type("c1", "1", "2");
    await tab.until(() => tab.sources[0] === "2");
    expect(tab.refusals[3]).toContain("cellIds");
  });

  it("closes a socket that sends an oversized one, and serves the next", async () => {
    const tab = await TestTab.open(served, "a.ipynb");
    tab.socket.send(" ".repeat(17 * 2 ** 20));
    expect((await once(tab.socket, "close"))[0]).toBe(1009);
    expect((await TestTab.open(served, "a.ipynb")).sources).toHaveLength(1);
  });
});
