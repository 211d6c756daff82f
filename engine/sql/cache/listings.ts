import { listAgain } from "../../sources/load-relation.ts";
import type { FileRelation, LogicalPlan } from "../tree/plan.ts";
import { findPlan } from "../tree/plans.ts";

type Files = FileRelation["files"];

/** Plans never change, so a refresh is kept beside them. Every plan that came from one read then sees it. */
export class Listings {
  private readonly newer = new WeakMap<Files, Files>();

  current(relation: FileRelation): Files {
    return this.newer.get(relation.files) ?? relation.files;
  }

  async refresh(relations: readonly FileRelation[]): Promise<void> {
    for (const relation of relations) this.newer.set(relation.files, await listAgain(relation));
  }
}

export function fileRelationsOf(plan: LogicalPlan): FileRelation[] {
  const found: FileRelation[] = [];
  findPlan(plan, (node) => {
    if (node.kind === "fileRelation") found.push(node);
    return false;
  });
  return found;
}
