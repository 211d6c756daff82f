// Temporary views. A DataFrame's view is its plan for good. One made in SQL follows the views that it names.
import { analysisError, quoteName, quoteType } from "../analyze/errors.ts";
import { cacheKey } from "../cache/cache-key.ts";
import type { CacheManager } from "../cache/cache-manager.ts";
import { castColumns } from "../analyze/build.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan, View } from "../tree/plan.ts";
import { findPlan } from "../tree/plans.ts";
import { widerType } from "../types/coercion.ts";
import { sameType } from "../types/data-type.ts";
import { sameName } from "../analyze/scope.ts";
import { DATABASE, type Warehouse } from "./warehouse.ts";

export const GLOBAL_DATABASE = "global_temp";

export type Tables = (name: readonly string[]) => LogicalPlan | undefined;

export interface ViewDefinition {
  readonly name: string;
  readonly global: boolean;
  readonly replace: boolean;
  /** Spark keeps the text of such a view, so it cannot tell that a new one is the same. */
  readonly isSql?: boolean;
  readonly bind: (tables: Tables) => LogicalPlan;
}

export interface ViewEntry {
  readonly view: View;
  readonly definition: ViewDefinition;
  /** What each name that it asked for meant when it was bound. */
  readonly reads: ReadonlyMap<readonly string[], LogicalPlan | undefined>;
}

export class Views {
  private readonly local = new Map<string, ViewEntry>();

  constructor(
    private readonly global: Map<string, ViewEntry>,
    private readonly cache: CacheManager,
    private readonly warehouse: Warehouse,
  ) {}

  list(scope: "local" | "global"): string[] {
    return [...this[scope].keys()].sort();
  }

  has(name: readonly string[]): boolean {
    return this.holderOf(name)?.has(keyOf(name)) ?? false;
  }

  /** A view hides a table of the same name. */
  resolve(name: readonly string[]): LogicalPlan | undefined {
    return this.lookUp(name) ?? this.warehouse.lookUp(name);
  }

  lookUp(name: readonly string[]): View | undefined {
    const holder = this.holderOf(name);
    const entry = holder?.get(keyOf(name));
    if (holder === undefined || entry === undefined) return undefined;
    if ([...entry.reads].every(([read, plan]) => this.resolve(read) === plan)) return entry.view;
    const again = this.bound(entry.view.name, entry.definition, entry);
    const view = { ...again.view, child: withColumnsOf(entry.view, again.view.child) };
    holder.set(keyOf(name), { ...again, view });
    return view;
  }

  /** Replacing a view drops every cache that was made through it, since those rows are no longer the view's. */
  async create(definition: ViewDefinition): Promise<void> {
    const { name, global, replace } = definition;
    const fullName = global ? [GLOBAL_DATABASE, name] : [name];
    const holder = global ? this.global : this.local;
    const old = holder.get(keyOf(fullName));
    if (old !== undefined && !replace) {
      const message = `Cannot create the temporary view \`${name}\` because it already exists. Choose a different name, drop or replace the existing view.`;
      throw analysisError("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", message);
    }
    let entry = this.bound(fullName, definition);
    const changes = old !== undefined && (old.definition.isSql === true || cacheKey(old.view) !== cacheKey(entry.view));
    if (this.reaches(entry, old)) {
      if (changes) throw analysisError("RECURSIVE_VIEW", `Recursive view \`${name}\` detected: it would read itself.`);
      entry = { ...entry, reads: new Map() };
    }
    holder.set(keyOf(fullName), entry);
    if (changes)
      await this.cache.uncacheWhere((plan) => findPlan(plan, (node) => isView(node, old.view)) !== undefined);
    this.cache.label(entry.view, name);
  }

  /**
   * Tells whether there was such a view. As in Spark, DROP VIEW drops only a cache that was made by the view's
   * name, and `dropTempView` any cache of its plan.
   */
  async drop(name: readonly string[], cached: "byName" | "byPlan"): Promise<boolean> {
    const holder = this.holderOf(name);
    const view = holder?.get(keyOf(name))?.view;
    if (view === undefined) return false;
    holder?.delete(keyOf(name));
    await (cached === "byPlan" ? this.cache.uncache(view) : this.cache.uncacheWhere((plan) => isView(plan, view)));
    return true;
  }

  private holderOf(name: readonly string[]): Map<string, ViewEntry> | undefined {
    if (name.length === 1) return this.local;
    return name.length === 2 && sameName(name[0]!, GLOBAL_DATABASE) ? this.global : undefined;
  }

  private bound(name: readonly string[], definition: ViewDefinition, before?: ViewEntry): ViewEntry {
    const reads = new Map<readonly string[], LogicalPlan | undefined>();
    // A name that meant a table goes on meaning it, even once a view has that name.
    const meansView = (asked: readonly string[]): boolean =>
      before === undefined
        ? this.has(asked)
        : [...before.reads.keys()].some((read) => sameName(read.join("."), asked.join(".")));
    const child = definition.bind((asked) => {
      const read = asked.length === 1 && !meansView(asked) ? [DATABASE, ...asked] : asked;
      reads.set(read, this.resolve(read));
      return reads.get(read);
    });
    return { view: { kind: "view", name, child }, definition, reads };
  }

  private reaches(from: ViewEntry, target: ViewEntry | undefined): boolean {
    return [...from.reads.keys()].some((name) => {
      const entry = this.holderOf(name)?.get(keyOf(name));
      return entry !== undefined && (entry === target || this.reaches(entry, target));
    });
  }
}

function keyOf(name: readonly string[]): string {
  return name.at(-1)!.toLowerCase();
}

function isView(plan: LogicalPlan, view: View): boolean {
  if (plan.kind === "subqueryAlias") return isView(plan.child, view);
  return (
    plan.kind === "view" && sameName(plan.name.join("."), view.name.join(".")) && cacheKey(plan) === cacheKey(view)
  );
}

/** A view keeps the columns and types that it was made with, although its query may now give others. */
function withColumnsOf(view: View, child: LogicalPlan): LogicalPlan {
  const list = outputOf(view).map(({ name, type }) => {
    const column = outputOf(child).find((candidate) => sameName(candidate.name, name));
    const subject = `The column ${quoteName(name)} of the view ${quoteName(...view.name)}`;
    if (column === undefined) {
      throw analysisError(
        "INCOMPATIBLE_VIEW_SCHEMA_CHANGE",
        `${subject} is gone from its query. Create the view again.`,
      );
    }
    const wider = widerType(column.type, type);
    if (wider !== undefined && sameType(wider, type) && (column.type.kind !== "string" || type.kind === "string"))
      return column;
    const change = `is ${quoteType(type)}, but its query now gives ${quoteType(column.type)}`;
    throw analysisError("CANNOT_UP_CAST_DATATYPE", `${subject} ${change}. Create the view again.`);
  });
  return castColumns(
    { kind: "project", list, child },
    outputOf(view).map(({ type }) => type),
  );
}
