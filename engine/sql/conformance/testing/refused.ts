/** The recorded cases that Spillway refuses, each with the words in its message that name the feature. */
export const REFUSED: Readonly<Record<string, string>> = {
  "language-cte-007": "recursive common table expressions",
};
