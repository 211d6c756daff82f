import { expect, it } from "vitest";
import { formatSize } from "./size.ts";

it("writes a size in at most three digits", () => {
  const sizes = [0, 999, 1000, 1875 * 1024, 99.96 * 2 ** 20, 434.4 * 2 ** 20, 999.7 * 2 ** 20];
  expect(sizes.map(formatSize)).toEqual(["0 B", "999 B", "1 KiB", "1.8 MiB", "100 MiB", "434 MiB", "1 GiB"]);
});
