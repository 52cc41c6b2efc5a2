import { Brain } from "lucide-react";
import type { SlotProps } from "@/app/feature";
import { defineStrings } from "@/lib";
import { DialogButton, deferred } from "@/ui";

const WhyDialog = deferred(() => import("./WhyDialog"));

// Apart from the page's strings, because this loads with the chat.
const useLabel = defineStrings({ en: { why: "Why did you say that?" }, zh: { why: "为什么这么说？" } });

export default function WhyButton({ message }: SlotProps["messageActions"]) {
  const { why } = useLabel();
  return (
    <DialogButton
      size="sm"
      icon={Brain}
      label={why}
      dialog={(close) => <WhyDialog title={why} messageId={message.id} onClose={close} />}
    />
  );
}
