// Names that rewritten code uses. One that stands in for a keyword has its length, so that columns stay put.

/** `this` in an arrow function, as a variable, since the inspector hides the real one. */
export const THIS = "ᐟhis";

/** `import` in `import("name")`, which compiled text cannot do by itself. */
export const IMPORT = "ᐟmport";

/** A class's parent, which arrives as a value. */
export const PARENT = "ᐞ";

/** Checks that the driver makes in users' code. Each returns its first argument, and is taken out of what is sent. */
export const CHECKS = { operand: "ᐟ", loop: "ᐟloop", resume: "ᐟresume" } as const;

/** Holds the variables that a sent function assigns, and passes each write on to the others that use it. */
export const WRITES = "ᐠ";

/** A variable of every scope that holds a notebook's top-level names. */
export const NOTEBOOK = "ᐟnotebook";
