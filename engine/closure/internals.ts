// What only the inspector knows of a function. The session is in-process and synchronous: no port opens.
import { Session, type Debugger, type Runtime } from "node:inspector";
import type { Origin } from "./format.ts";

const GROUP = "spillway";

export interface Scope {
  /** Such as "Module", "Closure (outer)" or "Global". */
  readonly description: string;
  /** A copy of the scope's variables. */
  readonly object: Readonly<Record<string, unknown>>;
}

/** Passes objects to and from the inspector, which otherwise deals only in ids. */
const hatch: { value: unknown } = { value: undefined };
let connection: { readonly session: Session; hatchId: string } | undefined;

function connect(): NonNullable<typeof connection> {
  if (connection !== undefined) return connection;
  connection = { session: new Session(), hatchId: "" };
  connection.session.connect();
  Reflect.set(globalThis, "spillway hatch", hatch);
  const { result } = post<Runtime.EvaluateReturnType>("Runtime.evaluate", { expression: `this["spillway hatch"]` });
  Reflect.deleteProperty(globalThis, "spillway hatch");
  connection.hatchId = result.objectId ?? "";
  return connection;
}

function post<Result>(method: string, params: object = {}): Result {
  let answer: { error: Error | null; result: unknown } | undefined;
  connect().session.post(method, params, (error, result) => (answer = { error, result }));
  if (answer === undefined || answer.error) throw answer?.error ?? new Error(`The inspector did not answer ${method}.`);
  return answer.result as Result;
}

function onHatch(functionDeclaration: string, ...inputs: Runtime.CallArgument[]): Runtime.RemoteObject {
  const call = { objectId: connect().hatchId, functionDeclaration, arguments: inputs, objectGroup: GROUP };
  return post<Runtime.CallFunctionOnReturnType>("Runtime.callFunctionOn", call).result;
}

function fetchValue({ objectId, value, unserializableValue }: Runtime.RemoteObject): unknown {
  onHatch("function (value) { this.value = value; }", { objectId, value, unserializableValue });
  return hatch.value;
}

function inspect<Result>(fn: Function, read: (slots: Map<string, Runtime.RemoteObject>) => Result): Result {
  hatch.value = fn;
  try {
    const { objectId } = onHatch("function () { return this.value; }");
    const { internalProperties = [] } = post<Runtime.GetPropertiesReturnType>("Runtime.getProperties", {
      objectId,
      ownProperties: true,
    });
    return read(new Map(internalProperties.flatMap(({ name, value }) => (value ? [[name, value]] : []))));
  } finally {
    hatch.value = undefined;
    post("Runtime.releaseObjectGroup", { objectGroup: GROUP });
  }
}

/** The scopes around a function, innermost first, as they are now. */
export function scopesOf(fn: Function): Scope[] {
  return inspect(fn, (slots) => {
    if (!locations.has(fn)) locations.set(fn, locationIn(slots));
    const scopes = slots.get("[[Scopes]]");
    return scopes ? Array.from(fetchValue(scopes) as ArrayLike<Scope>) : [];
  });
}

export function boundParts(fn: Function): { target: unknown; receiver: unknown; leading: unknown[] } | undefined {
  return inspect(fn, (slots) => {
    const [target, receiver, leading] = ["[[TargetFunction]]", "[[BoundThis]]", "[[BoundArgs]]"].map((name) => {
      const slot = slots.get(name);
      return slot && fetchValue(slot);
    });
    return target ? { target, receiver, leading: Array.from(leading as unknown[]) } : undefined;
  });
}

const locations = new WeakMap<Function, Debugger.Location | undefined>();
const urls = new Map<string, string>();

function locationIn(slots: Map<string, Runtime.RemoteObject>): Debugger.Location | undefined {
  return slots.get("[[FunctionLocation]]")?.value as Debugger.Location | undefined;
}

function locationOf(fn: Function): Debugger.Location | undefined {
  if (!locations.has(fn)) locations.set(fn, inspect(fn, locationIn));
  return locations.get(fn);
}

/** Says which script a function is in, which spares a listing of all scripts. */
export function nameScript(inside: Function, url: string): void {
  const location = locationOf(inside);
  if (location) urls.set(location.scriptId, url);
}

/** The debugger lists every script as it starts. That takes tens of milliseconds, so the answers are kept. */
function listScripts(): void {
  const { session } = connect();
  session.on("Debugger.scriptParsed", ({ params }) => urls.set(params.scriptId, params.url));
  post("Debugger.enable");
  post("Debugger.disable");
  session.removeAllListeners("Debugger.scriptParsed");
}

/** Where V8 says a function is: at its parameters, or for a class at its constructor's. Null for native code. */
export function placeOf(fn: Function): Origin | null {
  const location = locationOf(fn);
  if (location === undefined) return null;
  if (!urls.has(location.scriptId)) listScripts();
  if (!urls.has(location.scriptId)) urls.set(location.scriptId, "");
  return { url: urls.get(location.scriptId) ?? "", line: location.lineNumber, column: location.columnNumber ?? 0 };
}
