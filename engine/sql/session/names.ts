import { analysisError } from "../analyze/errors.ts";

export function checkUniqueNames(names: readonly string[]): void {
  const seen = new Set<string>();
  for (const name of names.map((given) => given.toLowerCase())) {
    if (seen.has(name)) {
      const message = `The column \`${name}\` already exists. Choose another name or rename the existing column.`;
      throw analysisError("COLUMN_ALREADY_EXISTS", message);
    }
    seen.add(name);
  }
}

/** SHOW's patterns: `*` is any text, `|` parts the choices, and letter case does not count. */
export function matching(names: readonly string[], pattern: string | undefined): string[] {
  if (pattern === undefined) return [...names];
  const escaped = pattern.trim().replace(/[\\^$+?()[\]{}]/g, "\\$&");
  const test = new RegExp(`^(?:${escaped.replace(/\*+/g, ".*")})$`, "i");
  return names.filter((name) => test.test(name));
}
