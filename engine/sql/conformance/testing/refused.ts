/** The recorded cases that Spillway refuses, each with the words in its message that name the feature. */
export const REFUSED: Readonly<Record<string, string>> = {
  "functions-regex-016": "possessive quantifier",
  "functions-other-001": "randstr",
  "json-009": "variant_get",
  "language-cte-007": "recursive common table expressions",
  "language-mixed-068": "aggregate function of the outer query's columns",
  "language-mixed-151": "positions in the GROUP BY of a pipe",
  "language-mixed-157": "session_window",
  "mixed-cte-001": "recursive common table expressions",
  "mixed-datetime-017": "TIME type",
  "mixed-json-005": "try_variant_get",
  "mixed-regex-005": "possessive quantifier",
  "mixed-string-014": "collations",
};

/** Queries with a plain meaning, which run here though Spark's parser or analyzer cannot take them. */
export const ACCEPTED: ReadonlySet<string> = new Set([
  "language-select-007",
  "language-order-009",
  "language-order-011",
  "language-order-013",
  "language-window-013",
  "language-subquery-003",
  "language-subquery-005",
  "language-mixed-011",
  "language-mixed-066",
  "language-mixed-131",
  "language-mixed-148",
]);
