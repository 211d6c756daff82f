export const RATE = 3;
export const scaled = (n: number) => n * RATE;
export const unsendable = new WeakMap();
