import { type ReactNode, useContext } from "react";
import { type BlockId, blockName } from "../../../engine/events/events.ts";
import { findBlock } from "../../../engine/events/state/index.ts";
import { StateContext } from "../context.ts";
import { blockTitle, causeSentence, copySentence, usageSentence } from "./sentences.ts";
import { Tip } from "./tooltip.tsx";

/** Keeps a line from breaking between a number and its unit. */
function withUnitsAttached(sentence: string): string {
  return sentence.replaceAll(/(?<=\d) (?=(?:[KMGT]iB|B|ms|s)\b)/g, "\u00a0");
}

export function BlockTip({ id }: { readonly id: BlockId }): ReactNode {
  const state = useContext(StateContext);
  const block = findBlock(state, id);
  return (
    <Tip title={blockTitle(state, id)} code={blockName(id)}>
      {block?.copies.map((copy) => (
        <p key={copy.executorId}>{withUnitsAttached(copySentence(copy))}</p>
      ))}
      <p>
        {withUnitsAttached(causeSentence(state, block))}
        {block?.copies.length === 0 && " The next action that needs it computes it again."}
      </p>
      {block && (
        <p>
          <small>{usageSentence(block)}</small>
        </p>
      )}
    </Tip>
  );
}
