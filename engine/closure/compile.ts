// Turns a function's text back into a function. Its variables are ordinary ones, so it runs at full speed.
import { Script } from "node:vm";
import type { Code } from "./format.ts";
import { importFrom } from "./import-from.ts";
import { IMPORT, PARENT, WRITES } from "./names.ts";

type Setter = (value: unknown) => void;

/** A captured variable. Each function that uses it has its own copy, and a write reaches them all. */
export class Variable {
  value: unknown;
  readonly copies: Setter[] = [];

  set(value: unknown): void {
    this.value = value;
    for (const setCopy of this.copies) setCopy(value);
  }
}

/** One set of bindings for some code. */
export class Closure {
  readonly variables: Variable[] = [];
  private readonly setters: readonly Setter[];
  readonly define: (parent: unknown) => Function;

  constructor(readonly code: Code) {
    [this.setters, this.define] = factoryOf(code)(this.variables);
  }

  bind(variables: readonly Variable[]): void {
    this.setters.forEach((setCopy, i) => {
      const variable = variables[i] as Variable;
      const earlier = this.variables[i]?.copies;
      earlier?.splice(earlier.indexOf(setCopy), 1);
      this.variables[i] = variable;
      variable.copies.push(setCopy);
      setCopy(variable.value);
    });
  }
}

/** The closure behind each unpacked function, for when it is sent on. */
export const closures = new WeakMap<Function, Closure>();

type Factory = (variables: readonly Variable[]) => [Setter[], (parent: unknown) => Function];

const CACHE_LIMIT = 10_000;
const factories = new Map<string, Factory>();

function factoryOf(code: Code): Factory {
  const { url, line, column } = code.origin;
  const key = `${url}:${line}:${column}:${code.variables.join()}:${code.text}`;
  let factory = factories.get(key);
  if (factory === undefined) {
    if (factories.size >= CACHE_LIMIT) factories.clear();
    factories.set(key, (factory = compile(code)));
  }
  return factory;
}

function methodOf(holder: object): unknown {
  const property = Object.getOwnPropertyDescriptor(holder, Reflect.ownKeys(holder)[0] ?? "");
  return property && (property.value ?? Reflect.get(property, "get") ?? Reflect.get(property, "set"));
}

function compile({ text, form, origin, variables, assigned }: Code): Factory {
  const setters = variables.map((name) => `(ᐟvalue) => { ${name} = ᐟvalue; }`);
  const accessors = assigned.map((name) => {
    const variable = `this.ᐟall[${variables.indexOf(name)}]`;
    return `get ${name}() { return ${variable}.value; } set ${name}(value) { ${variable}.set(value); }`;
  });
  const [open, close] = form === "method" ? ["ᐟmethodOf({", "})"] : ["(", ")"];
  const head = [
    `"use strict"; (ᐟmethodOf, ${IMPORT}) => {`,
    `class ᐟWrites { constructor(all) { this.ᐟall = all; } ${accessors.join(" ")} }`,
    `return (${["ᐟall", WRITES, ...variables].join()}) => { ${WRITES} = new ᐟWrites(ᐟall);`,
    `return [[${setters.join()}], (${PARENT}) => ${open}`,
  ].join(" ");
  // The text sits at its own line and column, so that stacks point into the user's source.
  const source = `${head}\n${" ".repeat(origin.column)}${text}${close}]; }; }`;
  const script = new Script(source, { filename: origin.url, lineOffset: origin.line - 1 });
  const link = script.runInThisContext() as (...helpers: Function[]) => Factory;
  return link(methodOf, (specifier: string) => importFrom(origin.url, specifier));
}
