export function importFrom(_parent: string, specifier: string, options?: ImportCallOptions): Promise<unknown> {
  return options ? import(specifier, { with: { type: "json" } }) : import(specifier);
}
