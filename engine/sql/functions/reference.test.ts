import { expect, test } from "vitest";
import { declarations, referencePage } from "./testing/reference.ts";

test("F's declarations match the function table", async () => {
  await expect(declarations()).toMatchFileSnapshot("../../api/builtin-functions.ts");
});

test("the reference page matches the function table", async () => {
  await expect(referencePage()).toMatchFileSnapshot("../../../docs/functions.md");
});
