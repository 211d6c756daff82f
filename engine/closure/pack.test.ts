import { createHash } from "node:crypto";
import * as os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { gzip, gunzipSync } from "node:zlib";
import { Command } from "commander";
import fc from "fast-check";
import { distance } from "fastest-levenshtein";
import { afterAll, describe, expect, test } from "vitest";
import { pack } from "./pack.ts";
import { SEND } from "./sendable.ts";
import { scaled } from "./testing/helpers.ts";
import { startRemote } from "./testing/remote.ts";
import { unpack } from "./unpack.ts";

const { call, stop } = startRemote();
const other = startRemote();
afterAll(() => Promise.all([stop(), other.stop()]));
const echo = (value) => call((same) => same, value);

describe("functions", () => {
  test("carry their variables as they are when sent", async () => {
    let factor = 2;
    const times = (n) => n * factor;
    expect(await call((n) => times(n) + 1, 5)).toBe(11);
    factor = 10;
    expect(await call((n) => times(n) + 1, 5)).toBe(51);
  });

  test("may be recursive, async, generators, methods or bound", async () => {
    const even = (n) => n === 0 || odd(n - 1);
    const odd = (n) => n !== 0 && even(n - 1);
    function* upTo(n) {
      for (let i = 0; i < n; i++) yield i;
    }
    const counter = {
      n: 4,
      async plus(k) {
        return this.n + k;
      },
      get next() {
        return this.n++;
      },
      *[Symbol.iterator]() {
        yield this.n;
      },
    };
    const bound = counter.plus.bind(counter, 100);
    const all = async () => [even(10), [...upTo(2)], await counter.plus(1), counter.next, ...counter, await bound()];
    expect(await call(all)).toEqual([true, [0, 1], 5, 4, 5, 105]);
  });

  test("share a variable that one of them assigns", async () => {
    let total = 0;
    const add = (n) => (total += n);
    const reset = () => ({ total = 7 } = {});
    expect(await call(() => [add(2), add(3), total, reset() && total])).toEqual([2, 5, 5, 7]);
    expect(total).toBe(0);
  });

  test("made by separate calls keep separate variables", async () => {
    const counter = () => {
      let n = 0;
      return { add: () => n++, read: () => n };
    };
    const [a, b] = [counter(), counter()];
    expect(await call(() => [a.add(), a.add(), b.add(), a.read(), b.read()])).toEqual([0, 1, 0, 2, 1]);
  });

  test("get fresh variables from each unpacking", async () => {
    let n = 0;
    const packed = pack(() => ++n);
    const [first, second] = [await unpack(packed, String), await unpack(packed, String)];
    expect([first(), first(), second()]).toEqual([1, 2, 1]);
  });

  test("use globals, Node's modules, packages and local modules", async () => {
    const { max } = Math;
    expect(await call(Math.max, 1, 2)).toBe(2);
    expect(await call(String, 1)).toBe("1");
    const all = () => [max(1, 3), path.basename("a/b"), os.EOL, createHash("md5").digest("hex").length, scaled(2)];
    expect(await call(all)).toEqual([3, "b", os.EOL, 32, 6]);
    expect(await call(() => [distance("a", "ab"), new Command("ab").name()])).toEqual([1, "ab"]);
    const compress = promisify(gzip);
    expect(String(gunzipSync(await call(() => compress("abc"))))).toBe("abc");
    expect(await echo(distance)).toBe(distance);
  });

  test("carry a global that the program has set", async () => {
    globalThis.chosen = { n: 7 };
    expect(await call(() => chosen.n)).toBe(7);
    delete globalThis.chosen;
  });

  test("throw from their own line", async () => {
    const fail = function () {
      return new Error().stack.split("\n")[1].match(/:\d+:\d+/)[0];
    };
    class Failing {
      before() {}
      constructor() {
        this.at = fail() + new Error().stack.split("\n")[1].match(/:\d+:\d+/)[0];
      }
    }
    const prepareStackTrace = Reflect.get(Error, "prepareStackTrace");
    Error.prepareStackTrace = (_, frames) => ["", ...frames.map(String)].join("\n");
    const here = new Failing().at;
    Error.prepareStackTrace = prepareStackTrace;
    expect(await call(() => new Failing().at)).toBe(here);
  });
});

describe("classes", () => {
  let unit = "cm";
  class Shape {
    static made = 0;
    constructor(public size) {
      Shape.made++;
    }
    label() {
      return `${this.size}${unit}`;
    }
  }
  class Square extends Shape {
    label() {
      return `square ${super.label()}`;
    }
  }

  test("come back as the originals", async () => {
    const square = await call(() => new Square(2));
    expect(square).toBeInstanceOf(Square);
    expect(square).toEqual(new Square(2));
  });

  test("keep one identity on a thread, and see the latest variables", async () => {
    await call(() => void (globalThis.kept = new Square(1)));
    unit = "m";
    expect(await call(() => [globalThis.kept instanceof Square, globalThis.kept.label()])).toEqual([true, "square 1m"]);
  });

  test("get their references afresh from each unpacking", async () => {
    const share = { [SEND]: () => ({ kind: "accumulator", data: 1 }) };
    class Counting {
      static share() {
        return share;
      }
    }
    const packed = pack(() => Counting.share());
    const twice = async () => {
      const first = (await globalThis.unpack(packed, () => "first"))();
      return [first, (await globalThis.unpack(packed, () => "second"))()];
    };
    expect(await call(twice)).toEqual(["first", "second"]);
  });

  test("can be passed on to a thread that has not met them", async () => {
    const relay = await call((square) => () => square.label(), new Square(3));
    expect(await other.call(relay)).toBe(`square 3${unit}`);
  });

  test("bring their static fields as values", async () => {
    Shape.made = 41;
    expect(await call(() => new Square(0).size + Shape.made)).toBe(42);
  });

  test("may be written as functions, or extend built-ins", async () => {
    function Point(x) {
      this.x = x;
    }
    Point.prototype.twice = function () {
      return this.x * 2;
    };
    class Tally extends Map {}
    class Refused extends RangeError {
      code = 7;
    }
    const sent = [new Point(2), new Tally([[1, 2]]), new Refused("no")];
    expect(await call((point) => point.twice(), sent[0])).toBe(4);
    expect(await echo(sent)).toStrictEqual(sent);
  });
});

describe("data", () => {
  test("of any shape arrives equal", async () => {
    const options = { withMap: true, withSet: true, withDate: true, withBigInt: true, withTypedArray: true };
    const anything = fc.anything({ ...options, withNullPrototype: true });
    const arrives = async (value) => {
      expect((await call(() => [value, () => 0]))[0]).toEqual(value);
    };
    await fc.assert(fc.asyncProperty(anything, arrives), { seed: 1, numRuns: 150 });
  });

  test("keeps cycles, long chains, symbols and buffers", async () => {
    const ring = { f: () => 1 };
    ring.next = ring;
    let chain = null;
    for (let i = 0; i < 20_000; i++) chain = { chain };
    const key = Symbol("key");
    const odds = { [key]: Buffer.from("hi"), url: new URL("http://a.test/b"), format: new Intl.NumberFormat("de") };
    const read = () => {
      let length = 0;
      for (let at = chain; at; at = at.chain) length++;
      return [ring.next === ring, length, odds[key].toString(), odds.url.pathname, odds.format.format(1.5), key];
    };
    expect(await call(read)).toEqual([true, 20_000, "hi", "/b", "1,5", key]);
  });

  test("that is plain is not copied", async () => {
    const rows = [{ a: [1, new Date()] }];
    expect(
      (
        await unpack(
          pack(() => rows),
          String,
        )
      )(),
    ).toBe(rows);
  });

  test("may stand for a reference", async () => {
    const counter = { [SEND]: () => ({ kind: "accumulator", data: 3 }) };
    expect(await call(() => counter.revived)).toEqual({ kind: "accumulator", data: 3 });
  });
});

describe("what cannot be sent", () => {
  test("is named with its path and the reason", () => {
    const state = { caches: [new WeakMap()] };
    const lookUp = (key) => state.caches[0].get(key);
    expect(() => pack({ step: (key) => lookUp(key) })).toThrow(
      "Task not serializable: `state.caches[0]` is a WeakMap, which cannot be copied. Create it inside the function. " +
        "It is reached through lookUp → state.caches[0].",
    );
  });

  class Secret {
    #value = 1;
    read = () => this.#value;
  }
  test.each([
    [Promise.resolve(), "is a Promise"],
    [new Secret(), "#private"],
    [[1].values(), "is an iterator"],
    [createHash("md5"), "is a Hash"],
    [{ [SEND]: () => ({ refusal: "It lives on the driver." }) }, "It lives on the driver."],
  ])("is refused: %#", (held, reason) => {
    expect(() => pack(() => held)).toThrow(new RegExp(`\`held\`.*${reason}`));
  });
});
