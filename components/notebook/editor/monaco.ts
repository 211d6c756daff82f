// The parts of Monaco that cells use. Its TypeScript service is left out: it would check each cell
// alone, and so mark every variable from another cell as an error.
import { editor, languages } from "monaco-editor/editor.js";
import "monaco-editor/features/bracketMatching/register.js";
import "monaco-editor/features/clipboard/register.js";
import "monaco-editor/features/comment/register.js";
import "monaco-editor/features/cursorUndo/register.js";
import "monaco-editor/features/lineSelection/register.js";
import "monaco-editor/features/linesOperations/register.js";
import "monaco-editor/features/multicursor/register.js";
import "monaco-editor/features/wordOperations/register.js";
import "monaco-editor/languages/definitions/markdown/register.js";
import "monaco-editor/languages/definitions/typescript/register.js";
import type { CellKind } from "../../../engine/events/notebook/document.ts";
import { onThemeChange } from "../theme.ts";
import { editorTheme } from "./colours.ts";
import { SPARK_SQL_EDITING, SPARK_SQL_TOKENS } from "./spark-sql.ts";

const THEME = "spillway";
const FONT_FAMILY = '"JetBrains Mono Variable", ui-monospace, monospace';

export const LANGUAGES: Record<CellKind, string> = {
  typescript: "typescript",
  sql: "spark-sql",
  markdown: "markdown",
  raw: "plaintext",
};

export const EDITOR_OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  theme: THEME,
  fontFamily: FONT_FAMILY,
  fontSize: 13,
  lineHeight: 20,
  padding: { top: 10, bottom: 10 },
  tabSize: 2,
  detectIndentation: false,
  wordWrap: "on",
  wrappingIndent: "indent",
  lineNumbers: "off",
  lineDecorationsWidth: 14,
  folding: false,
  minimap: { enabled: false },
  overviewRulerLanes: 0,
  renderLineHighlight: "none",
  guides: { indentation: false },
  matchBrackets: "near",
  scrollBeyondLastLine: false,
  scrollbar: { vertical: "hidden", horizontal: "hidden", verticalScrollbarSize: 0, handleMouseWheel: false },
  // Tab indents, so it would be trapped here. It moves between cells instead, and Enter goes in.
  tabIndex: -1,
};

function applyTheme(): void {
  editor.defineTheme(THEME, editorTheme());
  editor.setTheme(THEME);
}

globalThis.MonacoEnvironment = {
  getWorker: () => new Worker(new URL("./editor.worker.ts", import.meta.url), { type: "module" }),
};
languages.register({ id: LANGUAGES.sql });
languages.setMonarchTokensProvider(LANGUAGES.sql, SPARK_SQL_TOKENS);
languages.setLanguageConfiguration(LANGUAGES.sql, SPARK_SQL_EDITING);
applyTheme();
onThemeChange(applyTheme);
// The cursor is placed from the font's measured widths, which change when the font arrives.
document.fonts.addEventListener("loadingdone", () => editor.remeasureFonts());
