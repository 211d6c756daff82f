// Names that rewritten code uses. Each stands in for a keyword of the same length, so that columns stay put.

/** `this` in an arrow function, as a variable, since the inspector hides the real one. */
export const THIS = "ᐟhis";

/** `import` in `import("name")`, which compiled text cannot do by itself. */
export const IMPORT = "ᐟmport";

/** A class's parent, which arrives as a value. */
export const PARENT = "ᐞ";

/** Wraps an operand that must not be a Column. It is taken out of functions that are sent. */
export const GUARD = "ᐟ";

/** Holds the variables that a sent function assigns, and passes each write on to the others that use it. */
export const WRITES = "ᐠ";

/** A variable of every scope that holds a notebook's top-level names. */
export const NOTEBOOK = "ᐟnotebook";
