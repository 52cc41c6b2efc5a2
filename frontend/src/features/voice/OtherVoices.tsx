import { Tv } from "lucide-react";
import { Button, Notice } from "@/ui";
import { useVoice } from "./state";
import { useStrings } from "./strings";

export function OtherVoices() {
  const t = useStrings();
  const reclaim = useVoice((voice) => voice.reclaim);
  if (!reclaim) return null;
  const action = (
    <Button size="sm" onClick={reclaim}>
      {t.thatWasMe}
    </Button>
  );
  return (
    <Notice tone="neutral" icon={Tv} action={action}>
      {t.ignoringOthers}
    </Notice>
  );
}
