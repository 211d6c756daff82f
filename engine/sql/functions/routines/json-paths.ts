import { memoize } from "../../types/memoize.ts";
import { type Json, entriesOf, itemsOf, jsonText, parseJson } from "./json-text.ts";
import { giving } from "./routine.ts";

/** A key, an index, or `null` for every element. */
type Step = string | number | null;

/** "raw" gives a string without quotes, and "flat" spreads arrays into the one around them. */
type Style = "raw" | "quoted" | "flat";

const STEP = /\[(\d+)\]|\[\*\]|\['([^'?]+)'\]|\.([^.[]+)/gy;

const stepsOf = memoize((path): Step[] | null => {
  const matches = [...path.slice(1).matchAll(STEP)];
  if (`$${matches.map(([text]) => text).join("")}` !== path) return null;
  return matches.map(([, index, quoted, key]) => (index === undefined ? (quoted ?? key ?? null) : Number(index)));
});

/** The texts of what the path finds. */
function follow(json: Json, steps: readonly Step[], style: Style): string[] {
  const [step, ...rest] = steps;
  const items = itemsOf(json);
  if (step === undefined) {
    if (style === "flat" && items !== undefined) return items.flatMap((item) => follow(item, [], style));
    return [style === "raw" && typeof json === "string" ? json : jsonText(json)];
  }
  if (typeof step === "string") {
    const values = (entriesOf(json) ?? []).filter(([key, value]) => key === step && value !== null);
    return values.map(([, value]) => follow(value, rest, style)).find((found) => found.length > 0) ?? [];
  }
  if (items === undefined) return [];
  if (step === null) return followEach(items, rest, style);
  const item = items[step];
  return item === undefined ? [] : follow(item, rest, rest[0] === null ? "quoted" : style);
}

function followEach(items: readonly Json[], rest: readonly Step[], style: Style): string[] {
  const asArray = (found: readonly string[]): string[] => (found.length === 0 ? [] : [`[${found.join(",")}]`]);
  if (rest[0] === null) return asArray(items.flatMap((item) => follow(item, rest.slice(1), "flat")));
  const found = items.flatMap((item) => follow(item, rest, style === "flat" ? style : "quoted"));
  return style === "quoted" || (style === "raw" && found.length > 1) ? asArray(found) : found;
}

function extract(text: string, steps: readonly Step[] | null): string | undefined {
  const json = parseJson(text);
  return json === undefined || steps === null ? undefined : follow(json, steps, "raw")[0];
}

export const JSON_PATH_ROUTINES = {
  jsonPath: giving("text", (text: string, path: string) => extract(text, stepsOf(path))),
  jsonField: giving("text", (text: string, name: string) => extract(text, [name])),
  jsonLength: giving("integer", (text: string) => itemsOf(parseJson(text))?.length),
  jsonKeys: giving("texts", (text: string) => entriesOf(parseJson(text))?.map(([key]) => key)),
};
