/** Talk that may have been a television's. It stays on the page, so that the caller can still send it. */
import { useVoice } from "./state";

/** About ten minutes of talk. */
const MOST_KEPT = 50;

let lastId = 0;

const kept = () => useVoice.getState().aside ?? [];

/** A piece with no words is still counted, as the room counts it. */
export function setAside(text: string): void {
  lastId++;
  if (text) useVoice.setState({ aside: [...kept(), { id: lastId, text }].slice(-MOST_KEPT) });
}

/** Removes that piece and the later ones, and gives their words. */
export function takeFrom(first: number): string {
  const taken = kept().filter(({ id }) => id >= first);
  useVoice.setState({ aside: kept().filter(({ id }) => id < first) });
  return taken.map(({ text }) => text).join(" ");
}

export const takeLast = (pieces: number) => takeFrom(lastId - pieces + 1);

export const clearAside = () => useVoice.setState({ aside: undefined });
