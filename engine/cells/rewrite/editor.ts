import { applyEdits, blank, type Edit } from "../../closure/syntax.ts";

interface Range {
  readonly start: number;
  readonly end: number;
}

/** Collects changes to a text, none of which adds or removes a line. */
export class Editor {
  private readonly closings: Edit[] = [];
  private readonly openings: Edit[] = [];
  private readonly replacements: Edit[] = [];

  constructor(readonly source: string) {}

  /** Wrap a range before the ranges inside it. */
  wrap({ start, end }: Range, open: string, close: string): void {
    if (start === end) return this.insert(start, open + close);
    this.openings.push({ start, end: start, text: open });
    this.closings.push({ start: end, end, text: close });
  }

  insert(at: number, text: string): void {
    this.openings.push({ start: at, end: at, text });
  }

  replace({ start, end }: Range, text: string): void {
    this.replacements.push({ start, end, text: text + blank(this.source.slice(start, end)).replace(/^ +/, " ") });
  }

  private edits(): Edit[] {
    return [...this.closings.toReversed(), ...this.openings, ...this.replacements].sort((a, b) => a.start - b.start);
  }

  result(): string {
    return applyEdits(this.source, this.edits());
  }

  /** Where an offset of the result was in the source. */
  sourceOffset(offset: number): number {
    let growth = 0;
    for (const { start, end, text } of this.edits()) {
      if (offset < start + growth) break;
      if (offset < start + growth + text.length) return start;
      growth += text.length - (end - start);
    }
    return offset - growth;
  }
}
