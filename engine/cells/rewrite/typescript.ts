import { createRequire, SourceMap, type SourceMapPayload } from "node:module";
import type { Program } from "acorn";
import type * as Sucrase from "sucrase";
import { parse } from "../../closure/syntax.ts";
import { messageOf } from "../../errors.ts";
import { Editor } from "./editor.ts";
import { offsetAt, placed, positionAt, type Position } from "./position.ts";

const require = createRequire(import.meta.url);

/** TypeScript with its types taken out, ready to be edited, and the way back to what the user wrote. */
export class Script {
  readonly editor: Editor;
  readonly program: Program;

  constructor(
    readonly source: string,
    private readonly options: { readonly keepUnusedImports: boolean },
  ) {
    let text = source;
    try {
      text = this.transform().code;
    } catch (error) {
      throw syntaxError(error, (offset) => positionAt(source, offset));
    }
    this.editor = new Editor(text.replace(/^#!/, "//"));
    try {
      this.program = parse(this.editor.source);
    } catch (error) {
      throw syntaxError(error, (offset) => this.placeOf(offset));
    }
  }

  /** Where an offset into the program is in the user's text. */
  placeOf(offset: number): Position {
    const place = positionAt(this.editor.source, offset);
    const { sourceMap } = this.transform({ filePath: "cell.ts", sourceMapOptions: { compiledFilename: "cell.js" } });
    const entry = new SourceMap(sourceMap as SourceMapPayload).findEntry(place.line - 1, place.column - 1);
    if (!("originalLine" in entry) || entry.generatedLine !== place.line - 1) return place;
    return { line: place.line, column: entry.originalColumn + place.column - entry.generatedColumn };
  }

  /** Where a position in the edited text is in the user's. */
  originalOf(position: Position): Position {
    return this.placeOf(this.editor.sourceOffset(offsetAt(this.editor.result(), position)));
  }

  private transform(extra: Partial<Sucrase.Options> = {}): Sucrase.TransformResult {
    const { transform } = require("sucrase") as typeof Sucrase;
    return transform(this.source, { transforms: ["typescript"], disableESTransforms: true, ...this.options, ...extra });
  }
}

/** Both parsers give an offset, and end their message with a position in their own text. */
function syntaxError(error: unknown, locate: (offset: number) => Position): unknown {
  if (!(error instanceof Error && "pos" in error && typeof error.pos === "number")) return error;
  return placed(new SyntaxError(messageOf(error).replace(/ \(\d+:\d+\)$/, "")), locate(error.pos));
}
