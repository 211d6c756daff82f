// Reads the values of a function's free variables, and works out which functions share one.
import type { FreeVariable } from "./function-source.ts";
import { isBuiltInGlobal, knownImport } from "./importable.ts";
import { scopesOf, type Scope } from "./internals.ts";
import { NOTEBOOK } from "./names.ts";
import type { Trail } from "./trail.ts";

export interface Capture {
  readonly name: string;
  readonly value: unknown;
  readonly assigned: boolean;
  /** Null for a global or a notebook's variable, of which there is one to a name. */
  readonly scope: Scope | null;
  readonly isInnermost: boolean;
  readonly source: string;
  readonly trail: Trail;
}

/** Vitest reaches each import through a variable like this, whose value may be a proxy. */
const VITEST_IMPORT = /^__vi(te_ssr)?_import_\d+__$/;

/** Leaves out built-in globals, which every thread has, and undeclared names, which fail when they are used. */
export function capturesOf(fn: Function, source: string, free: readonly FreeVariable[], trail: Trail): Capture[] {
  if (free.length === 0) return [];
  const scopes = scopesOf(fn);
  return free.flatMap(({ name, assigned, members }): Capture[] => {
    const scope = scopes.find(({ object }) => Object.hasOwn(object, name));
    if (scope === undefined) return [];
    const whole = scope.object[name];
    if (isBuiltInGlobal(name) && !assigned && Object.is(whole, Reflect.get(globalThis, name))) return [];
    const isModule = isNamespace(whole) || VITEST_IMPORT.test(name);
    const value = members && isModule && !knownImport(whole as object) ? pick(whole as object, members) : whole;
    const isTopLevel = scope.description === "Global" || Object.hasOwn(scope.object, NOTEBOOK);
    return [
      { name, value, assigned, scope: isTopLevel ? null : scope, isInnermost: scope === scopes[0], source, trail },
    ];
  });
}

/** Bundlers and test runners make their own namespaces, and tag them as the real ones are. */
export function isNamespace(value: unknown): value is { readonly [Symbol.toStringTag]: "Module" } {
  return typeof value === "object" && value !== null && Reflect.get(value, Symbol.toStringTag) === "Module";
}

export function pick(namespace: object, names: Iterable<string>): object {
  return Object.fromEntries([...names].map((name) => [name, Reflect.get(namespace, name)]));
}

function looksTheSame(a: Scope, b: Scope): boolean {
  const names = Object.keys(a.object);
  return (
    a.description === b.description &&
    names.length === Object.keys(b.object).length &&
    names.every((name) => Object.hasOwn(b.object, name) && Object.is(a.object[name], b.object[name]))
  );
}

function leadsTo(scope: Scope, trail: Trail): boolean {
  const held = new Set(Object.values(scope.object));
  for (let at: Trail | null = trail; at; at = at.from) if (held.has(at.value)) return true;
  return false;
}

/**
 * Whether `next` is the variable that `sharers` have. The inspector shows a scope's contents but not its
 * identity, so scopes that look alike are one, except that two closures of the same code, such as two
 * counters, were made by separate calls.
 */
export function isSameVariable(sharers: readonly Capture[], next: Capture): boolean {
  const first = sharers[0] as Capture;
  if (first.scope === null || next.scope === null) return first.scope === next.scope;
  if (!looksTheSame(first.scope, next.scope)) return false;
  if (next.scope.description === "Module" || !next.isInnermost) return true;
  return !sharers.some(({ source }) => source === next.source) || leadsTo(next.scope, next.trail);
}
