import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { type UIEvent, useEffect, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import { useFormat } from "@/lib";
import { IconButton } from "@/ui";
import { type EntryProps, EntryView } from "./Entries";
import type { Entry } from "./engine/timeline";
import { useStrings } from "./strings";

// The list numbers its rows from here, and counts down as older ones are added above.
const FIRST_INDEX = 10_000_000;
const NEAR_END_PX = 80;
const PAUSE_MS = 3600_000;

interface Props extends Omit<EntryProps, "entry"> {
  entries: Entry[];
  prepended: number;
  /** The position of a message to open at, instead of the end. */
  target?: number;
  /** Given when the entries are an earlier stretch, and not the conversation's end. */
  excerpt?: { onReachEnd: () => void; onLeave: () => void };
  onReachTop: () => void;
}

const timeOf = (entry?: Entry) =>
  entry?.message ? Date.parse(entry.message.created_at) : entry && (entry.outgoing?.at ?? Date.now());

export function MessageList({ entries, prepended, target, excerpt, onReachTop, onRegenerate, ...shared }: Props) {
  const t = useStrings();
  const format = useFormat();
  const list = useRef<VirtuosoHandle>(null);
  const [start] = useState(() =>
    entries.findIndex(({ message }) => target !== undefined && message && message.position >= target),
  );
  const [isAtEnd, setAtEnd] = useState(start < 0);
  const following = isAtEnd && !excerpt;
  const lastTop = useRef(0);
  const lastSpoken = entries.findLast(({ message }) => message?.role !== "notice");
  const first = FIRST_INDEX - prepended;

  const toEnd = () => list.current?.scrollTo({ top: 2 ** 30 });
  // Growing text also leaves the end behind, so only a move upwards means that the person wants to read back.
  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent) => {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) setAtEnd(true);
    else if (scrollTop < lastTop.current) setAtEnd(false);
    lastTop.current = scrollTop;
  };
  const justSent = entries.findLast(({ outgoing }) => outgoing)?.key;
  useEffect(() => {
    if (!justSent) return;
    setAtEnd(true);
    list.current?.scrollToIndex({ index: "LAST", align: "end" });
  }, [justSent]);

  return (
    <div className="relative min-h-0 grow">
      <Virtuoso
        ref={list}
        data={entries}
        firstItemIndex={first}
        initialTopMostItemIndex={start < 0 ? { index: "LAST", align: "end" } : { index: start, align: "center" }}
        computeItemKey={(_, entry) => entry.key}
        increaseViewportBy={600}
        startReached={onReachTop}
        endReached={excerpt?.onReachEnd}
        totalListHeightChanged={() => following && requestAnimationFrame(toEnd)}
        onScroll={onScroll}
        className="-outline-offset-2"
        itemContent={(index, entry) => {
          const at = timeOf(entry) ?? 0;
          const afterPause = at - (timeOf(entries[index - first - 1]) ?? 0) > PAUSE_MS;
          return (
            <div className="mx-auto flow-root max-w-3xl px-3 md:px-6">
              {afterPause && <p className="pt-3 pb-4 text-center text-xs text-muted">{format.dateTime(at)}</p>}
              <div
                className={clsx(
                  target !== undefined && entry.message?.position === target && "-mx-2 rounded-2xl bg-warning-soft p-2",
                )}
              >
                <EntryView entry={entry} {...shared} onRegenerate={entry === lastSpoken ? onRegenerate : undefined} />
              </div>
            </div>
          );
        }}
      />
      {!following && (
        <div className="absolute bottom-3 left-1/2 -translate-x-1/2">
          <IconButton
            icon={ArrowDown}
            variant="secondary"
            label={t.latest}
            onClick={excerpt?.onLeave ?? (() => list.current?.scrollToIndex({ index: "LAST", align: "end" }))}
          />
        </div>
      )}
    </div>
  );
}
