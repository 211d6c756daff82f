/** An object or array whose own fields may be assigned. What they point to stays read-only. */
export type Editable<T> = { -readonly [K in keyof T]: T[K] };

/**
 * Copy on write for one batch of events. An object is copied the first time that the batch edits it and changed in
 * place after that, so whatever the batch leaves alone keeps its identity. Libraries do this with proxies, which cost
 * more than the reducers themselves.
 */
export class Draft<Root extends object> {
  readonly root: Editable<Root>;
  readonly #copies = new Set<unknown>();

  constructor(root: Root) {
    this.root = { ...root };
  }

  /** The child at `key`, safe to change. `parent` must itself be the root or come from this method. */
  edit<Parent extends object, Key extends keyof Parent>(parent: Parent, key: Key): Editable<NonNullable<Parent[Key]>> {
    const child = parent[key];
    if (!this.#copies.has(child)) {
      parent[key] = (Array.isArray(child) ? child.slice() : { ...child }) as Parent[Key];
      this.#copies.add(parent[key]);
    }
    return parent[key] as Editable<NonNullable<Parent[Key]>>;
  }
}
