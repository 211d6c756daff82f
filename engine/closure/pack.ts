import { isSameVariable, type Capture } from "./captures.ts";
import { linkTo, type Graph, type Part, type Property, type Slot } from "./format.ts";
import { symbolId } from "./identity.ts";
import { packFunction } from "./pack-function.ts";
import { isRecordPrototype, packObject } from "./pack-object.ts";
import type { Packer } from "./packer.ts";
import { PlainData } from "./plain-data.ts";
import type { Packed } from "./sendable.ts";
import type { Trail } from "./trail.ts";

/**
 * Makes a value fit for structured cloning, with all that its functions use. Plain data is kept by
 * reference, so clone the result before that data changes.
 */
export function pack(value: unknown): Packed {
  return { packed: new GraphPacker().pack(value) };
}

interface CaptureSlot {
  readonly capture: Capture;
  readonly value: Slot;
  readonly assign: (link: Slot) => void;
}

class GraphPacker implements Packer {
  private readonly plain = new PlainData((prototype) => this.recordsOf(prototype));
  private readonly records = new Map<object | null, { prototype: Slot; instances: object[] } | null>();
  private readonly parts: Part[] = [];
  private readonly links = new Map<unknown, Slot>();
  private readonly waiting: { readonly index: number; readonly trail: Trail }[] = [];
  private readonly captures = new Map<string, CaptureSlot[]>();

  pack(value: unknown): Graph {
    const root = this.slot(value, null, null);
    // The list grows as it is read, which keeps deep structures off the call stack.
    for (const { index, trail } of this.waiting) this.parts[index] = this.partOf(trail);
    for (const sameName of this.captures.values()) this.addVariables(sameName);
    return { root, parts: this.parts, records: [...this.records.values()].filter((group) => group !== null) };
  }

  private recordsOf(type: object | null): object[] | null {
    let group = this.records.get(type);
    if (group === undefined) {
      group = isRecordPrototype(type) ? { prototype: type && this.link(type, null, null), instances: [] } : null;
      this.records.set(type, group);
    }
    return group?.instances ?? null;
  }

  slot(value: unknown, from: Trail | null, step: Trail["step"]): Slot {
    return this.links.get(value) ?? (this.plain.has(value) ? value : this.link(value, from, step));
  }

  link(value: unknown, from: Trail | null, step: Trail["step"]): Slot {
    let link = this.links.get(value);
    if (link === undefined) {
      const index = this.parts.length++;
      this.links.set(value, (link = linkTo(index)));
      this.waiting.push({ index, trail: { value, from, step } });
    }
    return link;
  }

  private add(part: Part): Slot {
    return linkTo(this.parts.push(part) - 1);
  }

  variable(capture: Capture, assign: (link: Slot) => void): void {
    const value = this.slot(capture.value, capture.trail, { variable: capture.name });
    const sameName = this.captures.get(capture.name) ?? [];
    this.captures.set(capture.name, sameName);
    sameName.push({ capture, value, assign });
  }

  properties(owner: object, keys: readonly (string | symbol)[], trail: Trail): Property[] {
    return keys.map((name) => {
      const property: { value?: unknown; get?: unknown; set?: unknown; enumerable?: boolean } =
        Object.getOwnPropertyDescriptor(owner, name) ?? {};
      const head = { key: this.slot(name, trail, null), enumerable: property.enumerable === true };
      // Some versions of V8 give an error's stack through a native getter.
      if ("value" in property || name === "stack")
        return { ...head, value: this.slot(Reflect.get(owner, name), trail, name) };
      return { ...head, get: this.slot(property.get, trail, name), set: this.slot(property.set, trail, name) };
    });
  }

  private partOf(trail: Trail): Part {
    const { value } = trail;
    if (typeof value === "symbol") return { kind: "symbol", description: value.description, id: symbolId(value) };
    return typeof value === "function" ? packFunction(value, trail, this) : packObject(value as object, trail, this);
  }

  /** Sharing shows only where some function assigns the variable. Otherwise each can have a copy. */
  private addVariables(sameName: readonly CaptureSlot[]): void {
    const isAssigned = sameName.some(({ capture }) => capture.assigned);
    const variables: { readonly sharers: Capture[]; readonly link: Slot }[] = [];
    for (const { capture, value, assign } of sameName) {
      let variable = isAssigned ? variables.find(({ sharers }) => isSameVariable(sharers, capture)) : undefined;
      if (variable === undefined)
        variables.push((variable = { sharers: [], link: this.add({ kind: "variable", value }) }));
      variable.sharers.push(capture);
      assign(variable.link);
    }
  }
}
