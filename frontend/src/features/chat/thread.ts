import { queryOptions } from "@tanstack/react-query";
import { api, queryClient } from "@/api";
import type { Message } from "@/app/feature";

const PAGE = 50;
const LARGEST_PAGE = 500;

/** The end of a conversation, as far back as it has been read. */
export interface Thread {
  messages: Message[];
  hasOlder: boolean;
  /** How many were added at the top, which the list needs in order to stay in place. */
  prepended: number;
}

async function readBefore(session_id: string, position: number | undefined, limit: number) {
  const query = { order: "desc" as const, limit, cursor: position?.toString() };
  const page = await api.get("/sessions/{session_id}/messages", { path: { session_id }, query });
  return { messages: page.items.toReversed(), hasOlder: !!page.next };
}

/** Reads only the newest page again, and keeps the older ones if they still join up with it. */
async function readNewest(sessionId: string): Promise<Thread> {
  const newest = await readBefore(sessionId, undefined, PAGE);
  const known = queryClient.getQueryData<Thread>(keyOf(sessionId));
  const joint = newest.hasOlder ? (known?.messages.findIndex(({ id }) => id === newest.messages[0]?.id) ?? -1) : -1;
  if (!known || joint < 0) return { ...newest, prepended: known?.prepended ?? 0 };
  return { ...known, messages: [...known.messages.slice(0, joint), ...newest.messages] };
}

const keyOf = (sessionId: string) => ["/sessions/{session_id}/messages", sessionId];

export const threadQuery = (sessionId: string) =>
  queryOptions({ queryKey: keyOf(sessionId), queryFn: () => readNewest(sessionId) });

export async function reloadThread(sessionId: string): Promise<void> {
  // A read that is under way may have begun before the change.
  await queryClient.cancelQueries({ queryKey: keyOf(sessionId) });
  await queryClient.fetchQuery({ ...threadQuery(sessionId), staleTime: 0 });
}

export const startThread = (sessionId: string) =>
  queryClient.setQueryData<Thread>(keyOf(sessionId), { messages: [], hasOlder: false, prepended: 0 }, { updatedAt: 1 });

/** Adds the page before the oldest message, or as much of the way back to `position` as one page holds. */
export async function readOlder(sessionId: string, position?: number): Promise<void> {
  const oldest = queryClient.getQueryData<Thread>(keyOf(sessionId))?.messages[0];
  if (!oldest) return;
  const limit = Math.min(LARGEST_PAGE, PAGE + (position === undefined ? 0 : oldest.position - position));
  const older = await readBefore(sessionId, oldest.position, limit);
  queryClient.setQueryData<Thread>(keyOf(sessionId), (thread) =>
    thread?.messages[0]?.id === oldest.id
      ? {
          messages: [...older.messages, ...thread.messages],
          hasOlder: older.hasOlder,
          prepended: thread.prepended + older.messages.length,
        }
      : thread,
  );
}
