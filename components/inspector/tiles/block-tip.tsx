import { type ReactNode, useContext } from "react";
import { type BlockId, blockName } from "../../../engine/events/events.ts";
import { findBlock } from "../../../engine/events/state/index.ts";
import { StateContext } from "../context.ts";
import { blockTitle, causeSentence, copySentence, usageSentence } from "./sentences.ts";
import { Tip } from "./tooltip.tsx";

export function BlockTip({ id }: { readonly id: BlockId }): ReactNode {
  const state = useContext(StateContext);
  const block = findBlock(state, id);
  return (
    <Tip title={blockTitle(state, id)} code={blockName(id)}>
      {block?.copies.map((copy) => (
        <p key={copy.executorId}>{copySentence(copy)}</p>
      ))}
      <p>
        {causeSentence(state, block)}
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
