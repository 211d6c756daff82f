import { color, hsl } from "d3";
import type { editor } from "monaco-editor/editor.js";

/** Monaco takes only hexadecimal colours, so the tokens are read off the page. */
function token(name: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const value = color(getComputedStyle(probe).color)?.formatHex() ?? "#808080";
  probe.remove();
  return value;
}

export function editorTheme(): editor.IStandaloneThemeData {
  const ink = token("ink");
  const background = token("background");
  const accent = token("dataset-1");
  return {
    base: hsl(background).l < 0.5 ? "vs-dark" : "vs",
    inherit: false,
    rules: [
      { token: "", foreground: ink },
      { token: "keyword", foreground: token("keyword") },
      { token: "string", foreground: token("string") },
      { token: "regexp", foreground: token("string") },
      { token: "variable.md", foreground: token("string") },
      { token: "number", foreground: token("number") },
      { token: "comment", foreground: token("muted") },
      { token: "strong", fontStyle: "bold" },
      { token: "emphasis", fontStyle: "italic" },
    ],
    colors: {
      "editor.background": token("surface"),
      "editor.foreground": ink,
      "editorCursor.foreground": ink,
      "editor.selectionBackground": `${accent}40`,
      "editor.inactiveSelectionBackground": `${accent}1a`,
      "editorBracketMatch.background": token("line"),
      "editorBracketMatch.border": "#00000000",
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, ink])),
      "editorBracketHighlight.unexpectedBracket.foreground": ink,
      "editorWidget.background": background,
      "editorError.foreground": token("warning"),
      focusBorder: "#00000000",
    },
  };
}
