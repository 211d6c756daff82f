// Knows which plans are cached, and swaps them into queries. All sessions of a cluster share it.
// It only marks: a partition is stored when a job first computes it, so a cache can be partly filled.
import type { Settings } from "../../config/conf.ts";
import { LEVELS, sameLevel, type Level } from "../../events/level.ts";
import { warn } from "../../host/run-scope.ts";
import type { Backend } from "../../scheduler/backend.ts";
import { isWithin } from "../../sources/list-files.ts";
import { CachedData } from "../plan/cached-data.ts";
import { patch } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { FileRelation, LogicalPlan } from "../tree/plan.ts";
import { findPlan, mapChildPlans, mapSubqueryPlans } from "../tree/plans.ts";
import { cacheKey } from "./cache-key.ts";
import { fileRelationsOf, Listings } from "./listings.ts";

export interface CacheRequest {
  readonly plan: LogicalPlan;
  readonly level: Level;
  readonly settings: Settings;
  /** Set by CACHE TABLE, and shown in the Storage tab in place of the plan. */
  readonly table?: string | undefined;
  /** The variable or view that holds it. */
  readonly label?: string | undefined;
}

interface Entry extends CacheRequest {
  readonly data: CachedData;
}

export interface Swapped {
  readonly plan: LogicalPlan;
  /** False once a cache that it reads is dropped, or its files are listed again. */
  isCurrent(): boolean;
}

export class CacheManager {
  /** By cache key, oldest first. */
  private readonly entries = new Map<string, Entry>();
  private readonly listings = new Listings();

  constructor(private readonly backend: Backend) {}

  levelOf(plan: LogicalPlan): Level | undefined {
    return this.lookUp(plan)?.level;
  }

  cache(request: CacheRequest): void {
    if (sameLevel(request.level, LEVELS.NONE)) return;
    if (this.lookUp(request.plan) !== undefined) {
      warn("Asked to cache already cached data.");
      if (request.label !== undefined) this.label(request.plan, request.label);
      return;
    }
    const { backend } = this;
    const { plan, level, settings, table, label } = request;
    const data = new CachedData(backend.nextRddId(), this.swapIn(plan).plan, backend, settings);
    const name = table === undefined ? data.description : `In-memory table ${table}`;
    backend.datasets.mark({ rddId: data.rddId, api: "dataframe", name, level, numPartitions: null });
    if (label !== undefined) backend.datasets.update(data.rddId, { label });
    this.entries.set(cacheKey(plan), { ...request, data });
  }

  /** The first name that a cache is given stays, since later ones are mostly aliases of it. */
  label(plan: LogicalPlan, label: string): void {
    const entry = this.lookUp(plan);
    if (entry === undefined || entry.label !== undefined) return;
    this.entries.set(cacheKey(plan), { ...entry, label });
    this.backend.datasets.update(entry.data.rddId, { label });
  }

  /** Drops one plan's cache. Caches over it stay, as their rows are still right. */
  async uncache(plan: LogicalPlan): Promise<void> {
    const key = cacheKey(plan);
    await this.uncacheWhere((cached) => cacheKey(cached) === key);
  }

  async uncacheWhere(test: (plan: LogicalPlan) => boolean): Promise<void> {
    const dropped = this.entriesWhere(test);
    await this.drop(dropped);
    // One that is not filled yet would go on reading through a cache that is gone.
    const keys = new Set(dropped.map(({ plan }) => cacheKey(plan)));
    const dependents = this.entriesWhere((plan) => findPlan(plan, (node) => keys.has(cacheKey(node))) !== undefined);
    await this.recache(dependents.filter(({ data }) => !data.isFilled));
  }

  /** Lists a plan's files again, and empties every cache that holds its rows. They stay marked. */
  async refreshPlan(plan: LogicalPlan): Promise<void> {
    const relations = fileRelationsOf(plan);
    const keys = new Set([plan, ...relations].map(cacheKey));
    const stale = this.entriesWhere((cached) => findPlan(cached, (node) => keys.has(cacheKey(node))) !== undefined);
    const alike = stale.flatMap((entry) => fileRelationsOf(entry.plan)).filter((other) => keys.has(cacheKey(other)));
    await this.listings.refresh([...relations, ...alike]);
    await this.recache(stale);
  }

  async refreshPath(path: string): Promise<void> {
    const overlaps = ({ paths }: FileRelation): boolean =>
      paths.some((root) => isWithin(root, path) || isWithin(path, root));
    const stale = this.entriesWhere((plan) => fileRelationsOf(plan).some(overlaps));
    await this.listings.refresh(stale.flatMap(({ plan }) => fileRelationsOf(plan).filter(overlaps)));
    await this.recache(stale);
  }

  filesOf(plan: LogicalPlan): string[] {
    const files = fileRelationsOf(plan).flatMap((relation) => this.listings.current(relation));
    return [...new Set(files.map(({ path }) => path))];
  }

  /** Puts each cache in the place of the largest subplan that it matches, in subqueries too. */
  swapIn(analyzed: LogicalPlan): Swapped {
    const checks: (() => boolean)[] = [];
    const visit = (node: LogicalPlan): LogicalPlan => {
      const data = this.lookUp(node)?.data;
      if (data !== undefined) {
        checks.push(() => this.lookUp(node)?.data === data);
        return withHintOf(node, { kind: "inMemoryRelation", handle: data, output: outputOf(node) });
      }
      if (node.kind !== "fileRelation") return mapSubqueryPlans(mapChildPlans(node, visit), visit);
      const files = this.listings.current(node);
      checks.push(() => this.listings.current(node) === files);
      return patch(node, { files });
    };
    return { plan: visit(analyzed), isCurrent: () => checks.every((check) => check()) };
  }

  private lookUp(plan: LogicalPlan): Entry | undefined {
    return this.entries.size === 0 ? undefined : this.entries.get(cacheKey(plan));
  }

  private entriesWhere(test: (plan: LogicalPlan) => boolean): Entry[] {
    return [...this.entries.values()].filter(({ plan }) => test(plan));
  }

  private async drop(entries: readonly Entry[]): Promise<void> {
    for (const { plan } of entries) this.entries.delete(cacheKey(plan));
    await Promise.all(entries.map(({ data }) => this.backend.datasets.unpersist(data.rddId)));
  }

  private async recache(entries: readonly Entry[]): Promise<void> {
    await this.drop(entries);
    for (const entry of entries) this.cache(entry);
  }
}

/** A join above still needs the hint of a plan that its cache replaces. */
function withHintOf(replaced: LogicalPlan, child: LogicalPlan): LogicalPlan {
  if (replaced.kind === "hint") return { ...replaced, child };
  const passesHint = ["subqueryAlias", "view", "project", "filter"].includes(replaced.kind);
  return passesHint && "child" in replaced ? withHintOf(replaced.child, child) : child;
}
