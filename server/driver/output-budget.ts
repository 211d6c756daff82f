import type { Output } from "../../engine/events/output.ts";

const MAX_OUTPUTS = 1000;
const MAX_SIZE = 20_000_000;
const MAX_ERROR_LENGTH = 100_000;

const LIMIT_REACHED: Output = {
  kind: "stream",
  name: "stderr",
  text: "\nThe rest is not shown: a run shows up to 1,000 outputs, of 20 MB in all.\n",
};

/** Bounds what one run shows, so that the page stays usable and the file small. Its error always gets through. */
export class OutputBudget {
  private outputs = MAX_OUTPUTS;
  private size = MAX_SIZE;
  private lastStream: string | undefined;
  private spent = false;

  admit(output: Output): Output[] {
    if (output.kind === "error") return [{ ...output, message: output.message.slice(0, MAX_ERROR_LENGTH) }];
    if (this.spent) return [];

    const stream = output.kind === "stream" ? output.name : undefined;
    // Text that continues a stream joins the output before it.
    if (stream === undefined || stream !== this.lastStream) this.outputs--;
    this.lastStream = stream;
    this.size -= "text" in output ? output.text.length : JSON.stringify(output).length;

    this.spent = this.outputs < 0 || this.size < 0;
    return [this.spent ? LIMIT_REACHED : output];
  }
}
