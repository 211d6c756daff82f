import { createContext } from "react";
import { type EngineState, initialState } from "../../engine/events/state/index.ts";

/** For tooltips, which alone need all of the state. Tiles take narrow props, so that most skip most frames. */
export const StateContext = createContext<EngineState>(initialState);

/** Blocks by name. Every copy of either one is ringed. */
export interface Attention {
  readonly pointed: string | null;
  readonly selected: string | null;
  readonly point: (name: string | null) => void;
  readonly select: (name: string | null) => void;
}

export const AttentionContext = createContext<Attention>({ pointed: null, selected: null, point() {}, select() {} });
