// Gives each class and symbol one counterpart per thread, so that `instanceof` holds wherever a record goes.
import { threadId } from "node:worker_threads";
import type { Identity } from "./format.ts";

const HOME = `${process.pid}.${threadId}.${Math.random().toString(36).slice(2)}/`;
let nextId = 0;

const identities = new WeakMap<Function, Identity>();
const classes = new Map<string, WeakRef<Function>>();
const forget = new FinalizationRegistry<string>((id) => {
  if (classes.get(id)?.deref() === undefined) classes.delete(id);
});

export function isHome(id: string): boolean {
  return id.startsWith(HOME);
}

export function remember(type: Function, identity: Identity): void {
  if (!identities.has(type)) {
    classes.set(identity.id, new WeakRef(type));
    forget.register(type, identity.id);
  }
  identities.set(type, identity);
}

export function identityToSend(type: Function): Identity {
  const known = identities.get(type) ?? { id: HOME + nextId++, version: 0 };
  const isRelayed = !isHome(known.id);
  const identity = { id: known.id, version: known.version + (isRelayed ? 0 : 1), isRelayed };
  remember(type, identity);
  return identity;
}

export function knownClass(id: string): { type: Function; version: number } | undefined {
  const type = classes.get(id)?.deref();
  return type && { type, version: identities.get(type)?.version ?? 0 };
}

const symbolIds = new Map<symbol, string>();
const symbols = new Map<string, symbol>();

for (const name of Object.getOwnPropertyNames(Symbol)) {
  const value: unknown = Reflect.get(Symbol, name);
  if (typeof value === "symbol") rememberSymbol(value, name);
}

function rememberSymbol(symbol: symbol, id: string): void {
  symbolIds.set(symbol, id);
  symbols.set(id, symbol);
}

/** Null for a symbol of the global registry, which its description names. */
export function symbolId(symbol: symbol): string | null {
  if (Symbol.keyFor(symbol) !== undefined) return null;
  const id = symbolIds.get(symbol) ?? HOME + nextId++;
  rememberSymbol(symbol, id);
  return id;
}

export function symbolFor(id: string | null, description: string | undefined): symbol {
  if (id === null) return Symbol.for(description ?? "");
  const symbol = symbols.get(id) ?? Symbol(description);
  rememberSymbol(symbol, id);
  return symbol;
}
