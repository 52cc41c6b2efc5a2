import { EyeOff } from "lucide-react";
import type { SlotProps } from "@/app/feature";
import { Inline, Notice } from "@/ui";
import { useStrings } from "./strings";
import { attachmentsOf, Thumbnail } from "./Thumbnail";

/** Under a person's message, its pictures. Under the reply, whatever the model wrote, those that it did not see. */
export default function Shown({ message }: SlotProps["underTurn"]) {
  const t = useStrings();
  const meta = message?.meta ?? {};
  const { unseen } = (meta.pictures ?? {}) as { unseen?: number };
  if (meta.attachments) {
    return (
      <Inline className="justify-end">
        {attachmentsOf(meta).map((id) => (
          <Thumbnail key={id} id={id} />
        ))}
      </Inline>
    );
  }
  return (
    !!unseen && (
      <Notice tone="neutral" icon={EyeOff}>
        {t.unseen(unseen)} {t.why}
      </Notice>
    )
  );
}
