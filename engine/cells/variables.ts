// A notebook's variables. They are real ones, in a chain of scopes, so cells run at full speed and a cell that
// declares `URL` or `process` hides nothing from the engine.
import { runInThisContext } from "node:vm";
import { isBuiltInGlobal } from "../closure/importable.ts";
import { NOTEBOOK } from "../closure/names.ts";

type Evaluate = (code: string) => unknown;

/** A direct eval sees the scope that it is written in. */
const EVALUATOR = "(ᐟcode) => eval(ᐟcode)";
const UNDECLARABLE = new Set(["eval", "undefined", "NaN", "Infinity"]);

/** A name that cells see without declaring it. */
export interface Ambient {
  get(): unknown;
  /** Its value if that starts nothing, for a cell that declares the name and reads it first. */
  peek(): unknown;
}

export class Variables {
  /** Outermost, and searched at run time: it lets a function use a name that a later cell declares. */
  private readonly late: Record<string, unknown> = Object.create(null);
  private readonly known = new Set<string>();
  private innermost: Evaluate;

  constructor(private readonly ambient: Readonly<Record<string, Ambient>>) {
    this.late[NOTEBOOK] = true;
    for (const [name, value] of Object.entries(ambient)) {
      const set = (own: unknown): void => void Object.defineProperty(this.late, name, { value: own, writable: true });
      Object.defineProperty(this.late, name, { get: () => value.get(), set, configurable: true });
    }
    const root = `(function (ᐟlate) { with (ᐟlate) return (() => { "use strict"; return ${EVALUATOR}; })(); })`;
    this.innermost = (runInThisContext(root) as (late: object) => Evaluate)(this.late);
  }

  /** Built-ins that a cell uses get variables too, which spares each use the search of the outermost scope. */
  prepare(declared: readonly string[], free: readonly string[]): void {
    const builtIns = free.filter((name) => isBuiltInGlobal(name) && !Object.hasOwn(this.ambient, name));
    const names = [...declared, ...builtIns].filter((name) => !this.known.has(name) && !UNDECLARABLE.has(name));
    if (names.length === 0) return;

    const initial = names.map((name) => this.valueBefore(name));
    const accessors = names.map((name) => `get ${name}() { return ${name}; }, set ${name}(ᐟnew) { ${name} = ᐟnew; }`);
    const scope = `let ${NOTEBOOK}, ${names.join()}; [${EVALUATOR}, { ${accessors.join()} }]`;
    const [evaluate, holder] = this.innermost(scope) as [Evaluate, object];
    this.innermost = evaluate;
    Object.defineProperties(this.late, Object.getOwnPropertyDescriptors(holder));
    names.forEach((name, i) => {
      this.known.add(name);
      this.set(name, initial[i]);
    });
  }

  private valueBefore(name: string): unknown {
    const property = Object.getOwnPropertyDescriptor(this.late, name);
    if (property === undefined) return Reflect.get(globalThis, name);
    return "value" in property ? property.value : this.ambient[name]?.peek();
  }

  set(name: string, value: unknown): void {
    this.late[name] = value;
  }

  evaluate(code: string, url: string): unknown {
    return this.innermost(`${code}\n//# sourceURL=${url}`);
  }
}
