import { createStore } from "zustand";
import type { ServerEvent } from "@/socket/events";
import type { Frame, Outbox, Outgoing } from "./outbox";
import { advance, hasGap, isOpen, newTurn, type Turn } from "./turn";

export const RESEND_MS = 4000;
export const GAP_MS = 600;
export const SILENCE_MS = 20_000;

const MAX_RESEND_MS = 30_000;
const KEPT_TURNS = 50;
const PASSING_ERRORS = ["rate_limited", "database_down", "unavailable", "waking", "internal", "signed_out"];

export interface Ports {
  send: (frame: { type: string; [field: string]: unknown }) => boolean;
  outbox: Outbox;
  /** Reads a conversation's stored messages again. */
  reload: (sessionId: string) => Promise<unknown>;
}

export interface ChatState {
  outgoing: Outgoing[];
  turns: Turn[];
}

type Timer = ReturnType<typeof setTimeout>;

/** Gets each message accepted, and each reply shown whole, however the connection behaves. */
export class ChatEngine {
  readonly store = createStore<ChatState>(() => ({ outgoing: [], turns: [] }));
  private inFlight?: { id: string; attempts: number; timer: Timer };
  private readonly watches = new Map<string, Timer>();
  private readonly restored: Outgoing[];
  private readonly stopping = new Set<string>();

  constructor(private readonly ports: Ports) {
    this.restored = ports.outbox.load();
    this.store.setState({ outgoing: this.restored });
  }

  submit(sessionId: string, frame: Frame): void {
    const { outgoing } = this.store.getState();
    const item = { frame, sessionId, at: Math.max(Date.now(), (outgoing.at(-1)?.at ?? 0) + 1) };
    this.ports.outbox.save(item);
    this.store.setState({ outgoing: [...outgoing, item] });
    this.flush();
  }

  discard(id: string): void {
    this.ports.outbox.remove(id);
    this.store.setState(({ outgoing }) => ({ outgoing: outgoing.filter(({ frame }) => frame.id !== id) }));
    this.flush();
  }

  stop(sessionId: string): void {
    for (const turn of this.openTurns().filter((open) => open.sessionId === sessionId)) {
      this.stopping.add(turn.id);
      this.ports.send({ type: "stop", turn_id: turn.id });
    }
  }

  /** Picks up a turn that was begun before this page was loaded. */
  follow(sessionId: string, messageId: string, turnId: string): void {
    if (this.turn(turnId)) return;
    this.put({ ...newTurn(turnId), sessionId, messageId });
    this.resume(turnId);
  }

  receive(event: ServerEvent): void {
    if (event.type === "connected") this.catchUp();
    else if (event.type === "error") this.refused(event);
    else if (event.turn_id) this.progress(event.turn_id, event);
  }

  private turn = (id: string) => this.store.getState().turns.find((turn) => turn.id === id);
  private openTurns = () => this.store.getState().turns.filter(isOpen);
  private item = (id: unknown) => this.store.getState().outgoing.find(({ frame }) => frame.id === id);

  private put(turn: Turn): void {
    this.store.setState(({ turns }) => ({
      turns: this.turn(turn.id)
        ? turns.map((other) => (other.id === turn.id ? turn : other))
        : [...turns, turn].slice(-KEPT_TURNS),
    }));
  }

  private replace(item: Outgoing, changed: Outgoing): void {
    this.store.setState(({ outgoing }) => ({ outgoing: outgoing.map((other) => (other === item ? changed : other)) }));
    this.flush();
  }

  /** One at a time, because frames sent together may be handled in any order. */
  private flush(again = false): void {
    const next = this.store.getState().outgoing.find(({ turnId, error }) => !turnId && !error);
    const repeated = this.inFlight?.id === next?.frame.id ? this.inFlight : undefined;
    if (repeated && !again) return;
    clearTimeout(this.inFlight?.timer);
    this.inFlight = undefined;
    if (!next) return;
    const attempts = (repeated?.attempts ?? 0) + 1;
    const timer = setTimeout(() => this.flush(true), Math.min(RESEND_MS * attempts, MAX_RESEND_MS));
    this.inFlight = { id: next.frame.id, attempts, timer };
    this.ports.send(next.frame);
  }

  private catchUp(): void {
    for (const { id } of this.openTurns()) this.resume(id);
    this.flush(true);
  }

  private resume(id: string): void {
    if (this.stopping.has(id)) this.ports.send({ type: "stop", turn_id: id });
    this.ports.send({ type: "resume", turn_id: id });
    this.watch(id, SILENCE_MS);
  }

  private watch(id: string, ms: number): void {
    clearTimeout(this.watches.get(id));
    this.watches.set(
      id,
      setTimeout(() => this.resume(id), ms),
    );
  }

  private refused(event: ServerEvent): void {
    if (PASSING_ERRORS.includes(String(event.code))) return;
    const item = this.item(event.id);
    if (item && !item.turnId) {
      const failed = { ...item, error: String(event.message) };
      this.ports.outbox.save(failed);
      this.replace(item, failed);
    }
    // The turn went with its conversation, so no end of it will come.
    const gone = event.code === "not_found" && this.turn(String(event.turn_id ?? event.id));
    if (gone && isOpen(gone)) this.finish({ ...gone, status: "stopped" });
  }

  private progress(id: string, event: ServerEvent): void {
    const known = this.turn(id);
    // An event about a turn long over, such as a confirmed tool's result, must not reopen it.
    if (!known && event.seq === undefined && event.type !== "accepted") return;
    const item = event.type === "accepted" ? this.item(event.id) : undefined;
    const before = known ?? { ...newTurn(id), sessionId: item?.sessionId };
    const turn = advance(before, event);
    this.put(turn);
    if (event.type === "accepted") this.accepted(turn, item);
    if (!isOpen(before)) return;
    if (!isOpen(turn)) this.finish(turn);
    else if (!hasGap(turn)) this.watch(id, SILENCE_MS);
    else if (!hasGap(before)) this.watch(id, GAP_MS);
  }

  private accepted(turn: Turn, item?: Outgoing): void {
    const repeated = (this.inFlight?.attempts ?? 0) > 1 || (item !== undefined && this.restored.includes(item));
    if (item && !item.turnId) {
      this.ports.outbox.remove(item.frame.id);
      this.replace(item, { ...item, turnId: turn.id, error: undefined });
      if (!isOpen(turn)) this.finish(turn);
      // An earlier copy may have got through, and its reply may be half over.
      else if (repeated) this.resume(turn.id);
    }
    const alreadyShown = item?.frame.type === "message" && !item.frame.replaces;
    if (!alreadyShown && turn.sessionId) this.ports.reload(turn.sessionId).catch(() => {});
  }

  private async finish(turn: Turn): Promise<void> {
    clearTimeout(this.watches.get(turn.id));
    this.watches.delete(turn.id);
    this.stopping.delete(turn.id);
    this.put(turn);
    try {
      if (turn.sessionId) await this.ports.reload(turn.sessionId);
    } catch {
      // What was streamed stays on the page in place of the stored reply.
      return;
    }
    this.put({ ...(this.turn(turn.id) ?? turn), settled: true });
    this.store.setState(({ outgoing }) => ({ outgoing: outgoing.filter(({ turnId }) => turnId !== turn.id) }));
  }
}
