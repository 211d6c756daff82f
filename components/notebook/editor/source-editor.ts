import { editor, KeyCode, Range } from "monaco-editor/editor.js";
import type { CellKind } from "../../../engine/events/notebook/document.ts";
import type { ErrorOutput } from "../../../engine/events/output.ts";
import styles from "./cell-editor.module.css";
import { EDITOR_OPTIONS, LANGUAGES } from "./monaco.ts";

export interface SourceListener {
  /** Returns whether the text was taken. If not, the editor goes back to `from`. */
  onChange(from: string, to: string): boolean;
  /** An arrow key went past the first or the last line. */
  onLeave(step: -1 | 1): void;
}

/** A Monaco editor that is as tall as its text. */
export class SourceEditor {
  private readonly model: editor.ITextModel;
  private readonly editor: editor.IStandaloneCodeEditor;
  private readonly errorMarks: editor.IEditorDecorationsCollection;
  private readonly resizes = new ResizeObserver(() => this.fit());
  private isReplacing = false;

  constructor(
    private readonly host: HTMLElement,
    private source: string,
    listener: SourceListener,
  ) {
    this.model = editor.createModel(source);
    this.model.setEOL(editor.EndOfLineSequence.LF);
    this.model.updateOptions({ tabSize: 2 });
    this.editor = editor.create(host, { ...EDITOR_OPTIONS, model: this.model });
    this.errorMarks = this.editor.createDecorationsCollection();
    this.editor.onDidContentSizeChange(() => this.fit());
    this.editor.onDidChangeCursorPosition(() => this.revealCursor());
    this.editor.onDidChangeModelContent(() => {
      if (this.isReplacing) return;
      const text = this.model.getValue();
      if (listener.onChange(this.source, text)) this.source = text;
      else queueMicrotask(() => this.replaceText());
    });
    this.editor.onKeyDown((event) => {
      const step = event.equals(KeyCode.UpArrow) ? -1 : event.equals(KeyCode.DownArrow) ? 1 : 0;
      if (step === 0 || !this.isAtEdge(step)) return;
      event.preventDefault();
      event.stopPropagation();
      listener.onLeave(step);
    });
    this.resizes.observe(host);
    this.fit();
  }

  setSource(source: string): void {
    if (source === this.source) return;
    this.source = source;
    this.replaceText();
  }

  setKind(kind: CellKind, label: string): void {
    editor.setModelLanguage(this.model, LANGUAGES[kind]);
    this.editor.updateOptions({ ariaLabel: label });
  }

  markError(position: ErrorOutput["position"]): void {
    if (position === null) return this.errorMarks.clear();
    const start = this.model.validatePosition({ lineNumber: position.line, column: position.column });
    const endColumn = this.model.getWordAtPosition(start)?.endColumn ?? start.column + 1;
    const range = Range.fromPositions(start, start.with(undefined, Math.max(endColumn, start.column + 1)));
    this.errorMarks.set([
      { range, options: { isWholeLine: true, className: styles.errorLine, marginClassName: styles.errorMargin } },
      { range, options: { inlineClassName: styles.errorWord } },
    ]);
  }

  focus(position?: ErrorOutput["position"]): void {
    if (position) this.editor.setPosition({ lineNumber: position.line, column: position.column });
    this.editor.focus();
    this.revealCursor();
  }

  dispose(): void {
    this.resizes.disconnect();
    this.editor.dispose();
    this.model.dispose();
  }

  /** As an edit, so that undo brings back what was there. */
  private replaceText(): void {
    const selections = this.editor.getSelections();
    this.isReplacing = true;
    this.model.pushStackElement();
    this.model.pushEditOperations(
      selections,
      [{ range: this.model.getFullModelRange(), text: this.source }],
      () => null,
    );
    this.model.pushStackElement();
    this.isReplacing = false;
    if (selections !== null) this.editor.setSelections(selections);
  }

  private fit(): void {
    const height = this.editor.getContentHeight();
    this.host.style.height = `${height}px`;
    this.editor.layout({ width: this.host.clientWidth, height });
  }

  private cursorTop(): number {
    const { lineNumber = 1, column = 1 } = this.editor.getPosition() ?? {};
    return this.editor.getTopForPosition(lineNumber, column);
  }

  private isAtEdge(step: -1 | 1): boolean {
    const { endLineNumber, endColumn } = this.model.getFullModelRange();
    const edge =
      step < 0 ? this.editor.getTopForPosition(1, 1) : this.editor.getTopForPosition(endLineNumber, endColumn);
    return this.editor.getSelection()?.isEmpty() === true && this.cursorTop() === edge;
  }

  /** The editor never scrolls, so the notebook must. */
  private revealCursor(): void {
    if (!this.editor.hasTextFocus()) return;
    const spot = this.host.appendChild(document.createElement("div"));
    spot.style.cssText = `position: absolute; top: ${this.cursorTop()}px; width: 1px; height: 20px; scroll-margin: 20px`;
    spot.scrollIntoView({ block: "nearest" });
    spot.remove();
  }
}
