// SET and RESET. Unlike other commands they run at the call, as `conf.set` does.
import { isFixed, SETTINGS, type Conf } from "../../../config/conf.ts";
import { illegalArgument } from "../../../errors.ts";
import { warn } from "../../../host/run-scope.ts";
import type { ParsedPlan } from "../../tree/parsed-plan.ts";
import type { Statement } from "../../tree/statement.ts";
import { settingText } from "../spark-defaults.ts";
import { NO_RESULT, result } from "./result.ts";

const PARTITIONS = "spark.sql.shuffle.partitions";
const REDUCER_KEYS = new Map([
  ["mapred.reduce.tasks", "deprecated"],
  ["mapreduce.job.reduces", "Hadoop's property"],
]);

export function runSet({ key, value, verbose }: Extract<Statement, { kind: "set" }>, conf: Conf): ParsedPlan {
  if (key === undefined && verbose === true) {
    const known = Object.entries(SETTINGS).filter(([name]) => !isFixed(name));
    const rows = known.map(([name, { meaning }]) => [name, conf.current.text(name) ?? "<undefined>", meaning]);
    return result(["key", "value", "meaning"], rows.toSorted(byKey));
  }
  if (key === undefined) return result(["key", "value"], Object.entries(conf.current.explicit).sort(byKey));

  const status = REDUCER_KEYS.get(key);
  const target = status === undefined ? key : PARTITIONS;
  if (status !== undefined) warn(`Property ${key} is ${status}, automatically converted to ${PARTITIONS} instead.`);
  if (status !== undefined && Number(value) < 1) {
    throw illegalArgument(
      `Setting negative ${key} for automatically determining the number of reducers is not supported.`,
    );
  }
  if (value !== undefined) conf.set(target, value);
  return result(["key", "value"], [[target, settingText(conf.current, target) ?? "<undefined>"]]);
}

function byKey([left = ""]: readonly string[], [right = ""]: readonly string[]): number {
  return left < right ? -1 : 1;
}

/** Goes back to the values that the session started with. */
export function runReset(key: string | undefined, conf: Conf, initial: Readonly<Record<string, string>>): ParsedPlan {
  const all = Object.keys({ ...initial, ...conf.current.explicit }).filter((name) => !isFixed(name));
  for (const name of key === undefined ? all : [key]) {
    if (Object.hasOwn(initial, name)) conf.set(name, initial[name]!);
    else conf.unset(name);
  }
  return NO_RESULT;
}
