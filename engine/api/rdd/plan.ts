import { pack } from "../../closure/pack.ts";
import type { Packed } from "../../closure/sendable.ts";
import { illegalArgument } from "../../errors.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import type { Dependency, RddNode, Step } from "../../scheduler/lineage.ts";
import { describeValue } from "../../values/keys.ts";
import { type Operator, type Partitioning, VALUES } from "../../values/steps.ts";

/** A user's function or value. It is read once, at the first action that needs it, as in PySpark. */
export class Captured {
  private snapshot: { readonly packed: Packed; readonly original: Packed } | undefined;

  constructor(readonly value: unknown) {}

  static function(f: unknown, method: string): Captured {
    if (typeof f !== "function") throw illegalArgument(`${method} needs a function, not ${describeValue(f)}.`);
    return new Captured(f);
  }

  get packed(): Packed {
    return this.read();
  }

  read(): Packed {
    if (this.snapshot === undefined) {
      // The copy ignores later changes. The original keeps alive the broadcasts that the copy names.
      const original = pack(this.value);
      this.snapshot = { packed: structuredClone(original), original };
    }
    return this.snapshot.packed;
  }
}

/** How a pair RDD's keys are spread. Two RDDs with equal partitioners join without a shuffle. */
export interface KeyPartitioner {
  readonly count: number;
  readonly identity: unknown;
  partitioning(): Partitioning;
}

export interface ValuesNode extends RddNode {
  readonly partitioner: KeyPartitioner | null;
}

export interface NodeSpec {
  readonly className: string;
  readonly numPartitions: number;
  readonly dependencies: readonly Dependency[];
  readonly partitioner?: KeyPartitioner | null;
  operator(): Operator | Step;
  splitData?(partition: number): unknown;
}

export interface Recipe {
  readonly operation: string;
  readonly parents?: readonly Plan[];
  readonly captures?: readonly (Captured | null)[];
  build(parents: ValuesNode[]): NodeSpec | Promise<NodeSpec>;
}

/** An RDD before it is a node. Its partitions may take a file listing, or a job, to learn. */
export class Plan {
  readonly id: number;
  readonly operation: string;
  private recipe: Recipe | null;
  private built: Promise<ValuesNode> | null = null;
  private isBuilt = false;
  private isCaptured = false;

  constructor(
    readonly cluster: Cluster,
    recipe: Recipe,
  ) {
    if (recipe.parents?.some((parent) => parent.cluster !== cluster)) {
      throw illegalArgument("These RDDs belong to different sessions. Make them again after spark.stop().");
    }
    this.id = cluster.nextRddId();
    this.operation = recipe.operation;
    this.recipe = recipe;
  }

  /** Reads the variables of every function in the lineage that has not been read yet. */
  capture(): void {
    const plans = new Set<Plan>([this]);
    for (const { recipe } of plans) {
      for (const captured of recipe?.captures ?? []) captured?.read();
      for (const parent of recipe?.parents ?? []) if (!parent.isCaptured) plans.add(parent);
    }
    for (const plan of plans) {
      plan.isCaptured = true;
      plan.letGo();
    }
  }

  node(): Promise<ValuesNode> {
    return (this.built ??= this.build().catch((error: unknown) => {
      // A build that was stopped, or met a missing file, may work the next time.
      this.built = null;
      throw error;
    }));
  }

  private async build(): Promise<ValuesNode> {
    // Awaiting first keeps a long lineage off the call stack.
    const recipe = (await Promise.resolve(this.recipe)) as Recipe;
    const parents = await Promise.all((recipe.parents ?? []).map((parent) => parent.node()));
    const node = nodeOf(this.id, this.operation, await recipe.build(parents));
    // It is marked already only if an earlier build failed, which left its size unknown.
    this.cluster.datasets.update(this.id, { numPartitions: node.numPartitions });
    this.isBuilt = true;
    this.letGo();
    return node;
  }

  /** From here on only the node holds the lineage, so that a checkpoint can cut it. */
  private letGo(): void {
    if (this.isBuilt && this.isCaptured) this.recipe = null;
  }
}

function nodeOf(id: number, operation: string, spec: NodeSpec): ValuesNode {
  const { className, numPartitions, dependencies, partitioner = null } = spec;
  return {
    id,
    operation,
    className,
    numPartitions,
    dependencies,
    partitioner,
    format: VALUES,
    step: () => ({ kernel: "values", ...spec.operator() }),
    splitData: (partition) => spec.splitData?.(partition),
  };
}
