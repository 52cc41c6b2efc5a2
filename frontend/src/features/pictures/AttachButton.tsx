import { useMutation } from "@tanstack/react-query";
import { ImagePlus } from "lucide-react";
import { useEffect, useRef } from "react";
import { refresh } from "@/api";
import type { SlotProps } from "@/app/feature";
import { sendFile } from "@/features/files/send";
import { useSocketEvent } from "@/socket";
import { FileButton, toast } from "@/ui";
import { useStrings } from "./strings";
import { attachmentsOf } from "./Thumbnail";

const MOST = 10;

export default function AttachButton({ extras, setExtras, onFiles }: SlotProps["composer"]) {
  const t = useStrings();
  const latest = useRef(extras);
  const unshown = useRef(false);
  useEffect(() => {
    latest.current = extras;
  }, [extras]);
  const { mutate: attach, isPending } = useMutation({
    // One at a time, so that they keep the order in which they were chosen.
    scope: { id: "pictures" },
    async mutationFn(file: File) {
      if (attachmentsOf(latest.current).length >= MOST) throw new Error(t.tooMany(MOST));
      const { id } = await sendFile("/pictures", file);
      latest.current = { ...latest.current, attachments: [...new Set([...attachmentsOf(latest.current), id])] };
      setExtras(latest.current);
      unshown.current = true;
    },
    onError: (error) => toast.error(error),
  });
  useEffect(() => onFiles((files) => files.map((file) => attach(file))), [onFiles, attach]);
  // Pictures are drawn only under a stored message, and the reply may be a long time coming.
  useSocketEvent("accepted", () => {
    if (unshown.current) refresh("/sessions/{session_id}/messages");
    unshown.current = false;
  });
  return (
    <FileButton
      icon={ImagePlus}
      label={t.attach}
      accept="image/*,.heic,.heif"
      multiple
      busy={isPending}
      onFile={attach}
    />
  );
}
