// Skips a build whose inputs have not changed. It uses only Node, since it runs before anything is installed.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = path.resolve(fileURLToPath(new URL("..", import.meta.url)));

const SHARED_INPUTS = ["package-lock.json", "tsconfig.json", "scripts"];
const NOT_BUILT = /\.test\.tsx?$|^testing$/;

function filesIn(input) {
  if (!statSync(input).isDirectory()) return [input];
  const names = readdirSync(input).filter((name) => !NOT_BUILT.test(name));
  return names.sort().flatMap((name) => filesIn(path.join(input, name)));
}

function fingerprint(inputs) {
  const hash = createHash("sha1");
  for (const file of [...SHARED_INPUTS, ...inputs].flatMap((input) => filesIn(path.join(root, input)))) {
    hash.update(path.relative(root, file)).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** `inputs` and `output` are paths from the root. */
export async function buildIfStale({ name, inputs, output }, build) {
  const stamp = path.join(root, "dist", `.${name}.stamp`);
  const current = fingerprint(inputs);
  if (existsSync(path.join(root, output)) && existsSync(stamp) && readFileSync(stamp, "utf8") === current) return;
  mkdirSync(path.dirname(stamp), { recursive: true });
  rmSync(stamp, { force: true });
  await build();
  writeFileSync(stamp, current);
}
