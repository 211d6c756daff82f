import { afterAll, onTestFinished } from "vitest";
import { SparkContext } from "../api/spark-context.ts";
import { Conf } from "../config/conf.ts";
import { Cluster } from "../scheduler/cluster.ts";

/** A context of its own for one test. */
export function contextForTest(conf: Record<string, string> = {}) {
  const sc = new SparkContext(new Cluster(new Conf(conf)));
  onTestFinished(() => sc.stop());
  return sc;
}

/** A context that a file's tests share. */
export function contextForFile(conf: Record<string, string> = {}) {
  const sc = new SparkContext(new Cluster(new Conf(conf)));
  afterAll(() => sc.stop());
  return sc;
}
