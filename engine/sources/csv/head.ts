import type { FilePiece } from "../splits.ts";
import { textOf } from "../text-pieces.ts";
import type { CsvOptions } from "./csv-options.ts";
import { checkRecordLength, Tokenizer } from "./tokenizer.ts";

const HEAD_LENGTH = 64 * 1024;

/** Whole records from the start of a file, for some thousands of characters, and at least one if it has any. */
export async function headOf(file: FilePiece, options: CsvOptions): Promise<string> {
  let text = "";
  let wanted = HEAD_LENGTH;
  for await (const more of textOf(file, options)) {
    text += more;
    if (text.length < wanted) continue;
    const tokenizer = new Tokenizer(text, options);
    let end = 0;
    while (end < HEAD_LENGTH && tokenizer.findRecord()) {
      tokenizer.record();
      if (tokenizer.position < text.length) end = tokenizer.position;
    }
    if (end > 0) return text.slice(0, end);
    checkRecordLength(text.length);
    wanted = 2 * text.length;
  }
  return text;
}
