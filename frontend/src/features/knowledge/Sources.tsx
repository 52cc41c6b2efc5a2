import { BookOpen } from "lucide-react";
import type { SlotProps } from "@/app/feature";
import { sourcesOf } from ".";
import { openDocument } from "./open";
import { useStrings } from "./strings";

export default function Sources({ message }: SlotProps["underTurn"]) {
  const t = useStrings();
  return (
    <ul aria-label={t.sources} className="flex flex-wrap gap-1.5">
      {sourcesOf(message).map(({ document_id, document, page }) => (
        <li key={`${document_id}:${page}`} className="min-w-0">
          <button
            type="button"
            className="flex max-w-72 items-center gap-1 rounded-full bg-hover px-2.5 py-1 text-xs text-muted hover:text-ink"
            onClick={() => openDocument(document_id)}
          >
            <BookOpen className="size-3 shrink-0" />
            <span className="truncate">{document}</span>
            {page && <span className="shrink-0">· {t.page(page)}</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}
