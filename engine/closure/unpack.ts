import { Closure, closures, Variable } from "./compile.ts";
import { linkedIndex } from "./format.ts";
import type { FunctionPart, Graph, ObjectPart, Part, Property, Slot } from "./format.ts";
import { isHome, knownClass, remember, symbolFor } from "./identity.ts";
import { loadImport } from "./importable.ts";
import type { Packed, Revive } from "./sendable.ts";

/** Rebuilds a packed value, with fresh variables. Its plain data is the packed value's own, not a copy. */
export async function unpack(packed: Packed, revive: Revive): Promise<unknown> {
  const graph = packed.packed as Graph;
  const { parts } = graph;
  const builder = new Builder(parts);
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (part?.kind !== "import" && part?.kind !== "reference") continue;
    try {
      builder.values[index] = await (part.kind === "import" ? loadImport(part) : revive(part.reference));
    } catch (error) {
      // It may belong to a class that this thread already has, and then nothing needs it.
      builder.failures.set(index, error);
    }
  }
  return builder.build(graph);
}

const BASES = {
  object: () => ({}),
  array: () => [],
  map: () => new Map(),
  set: () => new Set(),
  error: () => new Error(),
};

/** Makes each part empty when it is first needed and fills it later, so that cycles and long chains work. */
class Builder {
  readonly values: unknown[];
  readonly failures = new Map<number, unknown>();
  private readonly fills: (() => void)[] = [];

  constructor(private readonly parts: readonly Part[]) {
    this.values = Array.from({ length: parts.length });
  }

  build({ root, records }: Graph): unknown {
    for (const { prototype, instances } of records) {
      const shared = this.valueOf(prototype) as object | null;
      for (const instance of instances) Object.setPrototypeOf(instance, shared);
    }
    const value = this.valueOf(root);
    for (let fill = this.fills.pop(); fill; fill = this.fills.pop()) fill();
    return value;
  }

  private valueOf(slot: Slot): unknown {
    const index = linkedIndex(slot);
    if (index === undefined) return slot;
    return (this.values[index] ??= this.make(this.parts[index] as Part, index));
  }

  private make(part: Part, index: number): unknown {
    switch (part.kind) {
      case "import":
      case "reference":
        if (this.failures.has(index)) throw this.failures.get(index);
        return this.values[index];
      case "function":
        return this.makeFunction(part);
      case "object":
        return this.makeObject(part);
      case "variable": {
        const variable = new Variable();
        this.fills.push(() => variable.set(this.valueOf(part.value)));
        return variable;
      }
      case "prototype":
        return (this.valueOf(part.of) as Function).prototype;
      case "bound":
        return (this.valueOf(part.target) as Function).bind(this.valueOf(part.receiver), ...this.all(part.leading));
      case "symbol":
        return symbolFor(part.id, part.description);
      case "construct":
        return Reflect.construct(this.valueOf(part.type) as Function, this.all(part.inputs));
      case "buffer":
        return Buffer.from(part.bytes.buffer, part.bytes.byteOffset, part.bytes.byteLength);
    }
  }

  private all(slots: readonly Slot[]): unknown[] {
    return slots.map((slot) => this.valueOf(slot));
  }

  private makeObject(part: ObjectPart): object {
    const object: object = BASES[part.base]();
    if ("prototype" in part) Object.setPrototypeOf(object, this.valueOf(part.prototype) as object | null);
    this.fills.push(() => {
      const items = this.all(part.items ?? []);
      for (let i = 0; i < items.length; i++) {
        if (part.base === "array") (object as unknown[])[i] = items[i];
        else if (part.base === "set") Set.prototype.add.call(object, items[i]);
        else Map.prototype.set.call(object, items[i], items[++i]);
      }
      this.define(object, part.properties);
    });
    return object;
  }

  private makeFunction(part: FunctionPart): Function {
    const { type } = part;
    const known = type && knownClass(type.identity.id);
    if (known && isHome(type.identity.id)) return known.type;
    if (known && type.identity.isRelayed && known.version >= type.identity.version) return known.type;

    const closure = (known && closures.get(known.type)) ?? new Closure(part.code);
    const variables = this.all(part.variables) as Variable[];
    closure.bind(variables);
    const fn = known?.type ?? this.defineFunction(part, closure, variables);
    if (type) remember(fn, type.identity);
    if (type || part.properties.length > 0) {
      this.fills.push(() => {
        this.define(fn, part.properties);
        if (!type) return;
        this.define(fn.prototype as object, type.members);
        // Reaching the parent renews its variables too.
        this.valueOf(type.parent);
      });
    }
    return fn;
  }

  private defineFunction(part: FunctionPart, closure: Closure, variables: readonly Variable[]): Function {
    const { code, type, name } = part;
    if (code.form === "class") this.setLeafVariables(part, variables);
    const fn = closure.define(type && this.valueOf(type.parent));
    if (fn.name !== name) Object.defineProperty(fn, "name", { value: name });
    if (type) Object.setPrototypeOf(fn.prototype, this.valueOf(type.prototypeParent) as object | null);
    closures.set(fn, closure);
    return fn;
  }

  /** A class's computed keys and private statics read variables while it is being defined. */
  private setLeafVariables(part: FunctionPart, variables: readonly Variable[]): void {
    part.variables.forEach((link, i) => {
      const { value } = this.parts[linkedIndex(link) as number] as { value: Slot };
      const target = this.parts[linkedIndex(value) ?? -1];
      const isLeaf = target === undefined || target.kind === "symbol" || target.kind === "import";
      if (isLeaf || (target.kind === "function" && !target.type)) variables[i]?.set(this.valueOf(value));
    });
  }

  private define(object: object, properties: readonly Property[]): void {
    for (const property of properties) {
      const contents =
        "value" in property
          ? { value: this.valueOf(property.value), writable: true }
          : { get: this.valueOf(property.get) as () => unknown, set: this.valueOf(property.set) as () => void };
      const key = this.valueOf(property.key) as PropertyKey;
      Object.defineProperty(object, key, { ...contents, enumerable: property.enumerable, configurable: true });
    }
  }
}
