import { X } from "lucide-react";
import type { SlotProps } from "@/app/feature";
import { IconButton } from "@/ui";
import { useStrings } from "./strings";
import { attachmentsOf, Thumbnail } from "./Thumbnail";

export default function Attached({ extras, setExtras }: SlotProps["aboveComposer"]) {
  const t = useStrings();
  const ids = attachmentsOf(extras);
  const remove = (id: string) => setExtras({ ...extras, attachments: ids.filter((other) => other !== id) });
  return (
    <ul className="flex flex-wrap gap-3 px-2 pt-2 empty:hidden">
      {ids.map((id) => (
        <li key={id} className="relative flex">
          <Thumbnail id={id} small />
          <div className="absolute -end-2.5 -top-2.5">
            <IconButton icon={X} size="sm" variant="secondary" label={t.remove} onClick={() => remove(id)} />
          </div>
        </li>
      ))}
    </ul>
  );
}
