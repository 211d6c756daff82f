import { createRequire } from "node:module";
import type { Program } from "acorn";
import type * as Sucrase from "sucrase";
import { parse } from "../../closure/syntax.ts";
import { messageOf } from "../../errors.ts";
import { alignColumn } from "./align.ts";
import { Editor } from "./editor.ts";
import { offsetAt, placed, positionAt, type Position } from "./position.ts";

const require = createRequire(import.meta.url);

/** TypeScript with its types taken out, ready to be edited, and the way back to what the user wrote. */
export class Script {
  readonly editor: Editor;
  readonly program: Program;

  constructor(
    readonly source: string,
    options: { readonly keepUnusedImports: boolean },
  ) {
    const { transform } = require("sucrase") as typeof Sucrase;
    let text: string;
    try {
      text = transform(source, { transforms: ["typescript"], disableESTransforms: true, ...options }).code;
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
    const { line, column } = positionAt(this.editor.source, offset);
    const [written = "", stripped = ""] = [this.source, this.editor.source].map((text) => text.split("\n")[line - 1]);
    return { line, column: alignColumn(stripped, written, column - 1) + 1 };
  }

  /** Where a position in the edited text is in the user's. */
  originalOf(position: Position): Position {
    return this.placeOf(this.editor.sourceOffset(offsetAt(this.editor.result(), position)));
  }
}

/** Both parsers give an offset, and end their message with a position in their own text. */
function syntaxError(error: unknown, locate: (offset: number) => Position): unknown {
  if (!(error instanceof Error && "pos" in error && typeof error.pos === "number")) return error;
  return placed(new SyntaxError(messageOf(error).replace(/ \(\d+:\d+\)$/, "")), locate(error.pos));
}
