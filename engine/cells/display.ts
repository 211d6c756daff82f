import { randomUUID } from "node:crypto";
import { inspect } from "node:util";
import type { Output } from "../events/output.ts";
import { DISPLAY, type Displayable } from "../host/run-scope.ts";

const INSPECT = { depth: 4, maxArrayLength: 100, maxStringLength: 10_000, breakLength: 100 };
const MAX_TEXT = 100_000;
const MAX_PREVIEWS = 1000;

export function hasMethod<Key extends symbol>(value: unknown, key: Key): value is Record<Key, Function> {
  return typeof value === "object" && value !== null && key in value && typeof Reflect.get(value, key) === "function";
}

/** Turns values into outputs, and keeps the ones that can be previewed later. */
export class Display {
  private readonly previews = new Map<string, Displayable>();

  showsItself(value: unknown): value is Displayable {
    return hasMethod(value, DISPLAY);
  }

  async outputOf(value: unknown, mode: "describe" | "rows"): Promise<Output | null> {
    if (!this.showsItself(value)) return textOutput(value);
    const output = await value[DISPLAY](mode);
    if (output?.kind !== "schema") return output;

    const handle = randomUUID();
    this.previews.set(handle, value);
    const [oldest = ""] = this.previews.keys();
    if (this.previews.size > MAX_PREVIEWS) this.previews.delete(oldest);
    return { ...output, handle };
  }

  async preview(handle: string): Promise<Output | null> {
    const value = this.previews.get(handle);
    if (value === undefined) throw new Error("This DataFrame is no longer in memory. Run its cell again.");
    return value[DISPLAY]("rows");
  }
}

export function textOutput(value: unknown): Output {
  // A string of several lines, such as a plan, is meant to be read as it is.
  const text = typeof value === "string" && value.includes("\n") ? value : inspect(value, INSPECT);
  const rest = text.length - MAX_TEXT;
  return { kind: "value", text: rest > 0 ? `${text.slice(0, MAX_TEXT)}\n... ${rest} more characters` : text };
}
