/** Talk that may have been a television's. It stays on the page, so that the caller can still send it. */
import { useVoice } from "./state";

/** About ten minutes of talk. */
const MOST_KEPT = 50;

let lastId = 0;
let lastFailure: { id: number; error: unknown } | undefined;

const kept = () => useVoice.getState().aside ?? [];

/** A piece with no words is still counted, as the room counts it. */
export function setAside(text: string, error?: unknown): void {
  lastId++;
  if (error) lastFailure = { id: lastId, error };
  if (text) useVoice.setState({ aside: [...kept(), { id: lastId, text }].slice(-MOST_KEPT) });
}

/** Removes that piece and the later ones, and gives their words. */
export function takeFrom(first: number): string {
  const taken = kept().filter(({ id }) => id >= first);
  useVoice.setState({ aside: kept().filter(({ id }) => id < first) });
  return taken.map(({ text }) => text).join(" ");
}

export const takeLast = (pieces: number) => takeFrom(lastId - pieces + 1);

/** Why one of the last pieces could not be recognised, if one could not. */
export const failureInLast = (pieces: number) =>
  lastFailure && lastFailure.id > lastId - pieces ? lastFailure.error : undefined;

export const clearAside = () => useVoice.setState({ aside: undefined });
