import clsx from "clsx";
import { useState } from "react";
import { useBlobUrl } from "@/api";
import { Dialog } from "@/ui";
import { useStrings } from "./strings";

export const attachmentsOf = (fields: Record<string, unknown>) => (fields.attachments ?? []) as string[];

/** Opens the whole picture when it is pressed. Its size is fixed, so the list does not jump as it loads. */
export function Thumbnail({ id, small }: { id: string; small?: boolean }) {
  const t = useStrings();
  const [open, setOpen] = useState(false);
  const path = { picture_id: id };
  const thumbnail = useBlobUrl("/pictures/{picture_id}", { path, query: { size: "thumbnail" } });
  const full = useBlobUrl("/pictures/{picture_id}", { path }, open);
  return (
    <>
      <button
        type="button"
        aria-label={t.picture}
        onClick={() => setOpen(true)}
        className={clsx("cursor-zoom-in overflow-hidden rounded-2xl border bg-sunken", small ? "size-18" : "size-36")}
      >
        {thumbnail && <img src={thumbnail} alt="" className="size-full object-cover" />}
      </button>
      {open && (
        <Dialog title={t.picture} wide onClose={() => setOpen(false)}>
          <img src={full ?? thumbnail} alt={t.picture} className="max-h-[75dvh] w-full rounded-xl object-contain" />
        </Dialog>
      )}
    </>
  );
}
