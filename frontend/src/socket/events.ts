/** Any frame from the server. */
export interface ServerEvent {
  type: string;
  turn_id?: string;
  session_id?: string;
  seq?: number;
  [field: string]: unknown;
}

type Listener = (event: ServerEvent) => void;

const listeners = new Map<string, Set<Listener>>();

/**
 * Calls `listener` for each event of a type, until the result is called.
 * The type `*` hears everything, and `connected` marks each (re)connection, after which events may have been missed.
 */
export function onSocketEvent<Event = ServerEvent>(type: string, listener: (event: Event) => void): () => void {
  const group = listeners.get(type) ?? new Set();
  listeners.set(type, group.add(listener as Listener));
  return () => void group.delete(listener as Listener);
}

export function emit(event: ServerEvent): void {
  for (const listener of [...(listeners.get("*") ?? []), ...(listeners.get(event.type) ?? [])]) {
    try {
      listener(event);
    } catch (error) {
      // One feature's fault must not keep the event from the others.
      reportError(error);
    }
  }
}
