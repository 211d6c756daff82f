// Colours for Spark SQL. Monaco's own SQL is Transact-SQL, which quotes differently and reserves other words.
import type { languages } from "monaco-editor/editor.js";

const KEYWORDS = `
  all alter analyze and anti any as asc between by cache case cast clear cluster create cross cube current delete desc
  describe distinct distribute drop else end escape except exists explain extended false following formatted from full
  global group grouping having ilike in inner insert intersect interval into is join lateral lazy left like limit
  natural not null nulls offset on options or order outer over overwrite partition partitioned pivot preceding
  recursive refresh replace reset right rlike rollup rows select semi set sets show sort table tables tablesample temp
  temporary then true unbounded uncache union unpivot use using values view when where window with`;

export const SPARK_SQL_TOKENS: languages.IMonarchLanguage = {
  ignoreCase: true,
  keywords: KEYWORDS.trim().split(/\s+/),
  tokenizer: {
    root: [
      [/--.*/, "comment"],
      [/\/\*/, "comment", "@comment"],
      [/(['"])/, "string", "@string.$1"],
      [/`[^`]*`?/, "identifier"],
      [/\d+(\.\d*)?(e[-+]?\d+)?(bd|[lsydf])?\b/, "number"],
      [/\w+/, { cases: { "@keywords": "keyword", "@default": "identifier" } }],
    ],
    comment: [
      [/\/\*/, "comment", "@push"],
      [/\*\//, "comment", "@pop"],
      [/./, "comment"],
    ],
    string: [
      [/\\./, "string"],
      [/['"]/, { cases: { "$#==$S2": { token: "string", next: "@pop" }, "@default": "string" } }],
      [/./, "string"],
    ],
  },
};

export const SPARK_SQL_EDITING: languages.LanguageConfiguration = {
  comments: { lineComment: "--", blockComment: ["/*", "*/"] },
  brackets: [
    ["(", ")"],
    ["[", "]"],
  ],
  autoClosingPairs: ["()", "[]", "''", '""', "``"].map((pair) => ({
    open: pair.charAt(0),
    close: pair.charAt(1),
    notIn: ["string", "comment"],
  })),
};
