import type { Output } from "../../engine/events/output.ts";

const MAX_TEXT = 1_000_000;
const MAX_OUTPUTS = 1000;
const MAX_TABLE_TEXT = 20_000_000;

const LIMIT_REACHED: Output = {
  kind: "stream",
  name: "stderr",
  text: "\nThe rest is not shown: a run shows up to 1,000,000 characters, 1,000 outputs and 20 MB of tables.\n",
};

/** Bounds what one run shows, so that the page stays usable and the file small. Its error always gets through. */
export class OutputBudget {
  private text = MAX_TEXT;
  private tableText = MAX_TABLE_TEXT;
  private outputs = MAX_OUTPUTS;
  private lastStream: string | undefined;
  private spent = false;

  admit(output: Output): Output[] {
    if (output.kind === "error") return [{ ...output, message: output.message.slice(0, MAX_TEXT) }];
    if (this.spent) return [];

    const room = this.text;
    const stream = output.kind === "stream" ? output.name : undefined;
    // Text that continues a stream joins the output before it.
    if (stream === undefined || stream !== this.lastStream) this.outputs--;
    this.lastStream = stream;
    if ("text" in output) this.text -= output.text.length;
    else this.tableText -= JSON.stringify(output).length;

    this.spent = Math.min(this.text, this.tableText, this.outputs) < 0;
    if (!this.spent) return [output];
    return "text" in output ? [{ ...output, text: output.text.slice(0, room) }, LIMIT_REACHED] : [LIMIT_REACHED];
  }
}
