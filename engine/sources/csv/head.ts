import type { FilePiece } from "../splits.ts";
import { textOf } from "../text-pieces.ts";
import type { CsvOptions } from "./csv-options.ts";
import { Tokenizer } from "./tokenizer.ts";

const HEAD_LENGTH = 64 * 1024;
const MAX_HEAD_LENGTH = 4 * 1024 ** 2;

/** Whole lines from the start of a file: some thousands of characters, and at least one record if it has any. */
export async function headOf(file: FilePiece, options: CsvOptions): Promise<string> {
  let text = "";
  for await (const more of textOf(file, options)) {
    text += more;
    const tokenizer = new Tokenizer(text, options);
    if (tokenizer.findRecord()) tokenizer.record();
    const from = Math.max(tokenizer.position, HEAD_LENGTH);
    const lineEnd = text.slice(from).search(/[\r\n]/);
    if (lineEnd >= 0 || (tokenizer.position < text.length && text.length > MAX_HEAD_LENGTH)) {
      return text.slice(0, lineEnd >= 0 ? from + lineEnd : tokenizer.position);
    }
    if (text.length > MAX_HEAD_LENGTH) throw new Error(`No record ends in the first 4 MiB of ${file.path}.`);
  }
  return text;
}
