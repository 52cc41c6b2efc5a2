import { Tv } from "lucide-react";
import { useCommon } from "@/lib";
import { Button, Notice } from "@/ui";
import { clearAside } from "./aside";
import { useVoice } from "./state";
import { useStrings } from "./strings";
import { claimFrom } from "./talk";

export function OtherVoices() {
  const t = useStrings();
  const common = useCommon();
  const hearAll = useVoice((voice) => voice.hearAll);
  const aside = useVoice((voice) => voice.aside) ?? [];
  if (!hearAll && !aside.length) return null;
  const action = (
    <Button size="sm" onClick={hearAll ?? clearAside}>
      {hearAll ? t.hearAll : common.close}
    </Button>
  );
  return (
    <div className="w-full max-w-xl self-center">
      <Notice tone="neutral" icon={Tv} action={action}>
        {hearAll ? t.ignoringOthers : t.notSent}
      </Notice>
      <ul aria-label={t.notSent} className="mt-1 flex max-h-20 flex-col-reverse overflow-y-auto text-sm text-muted">
        {aside.toReversed().map(({ id, text }) => (
          <li key={id} className="flex items-end gap-2.5 px-3.5 py-1">
            <span className="min-w-0 grow">{text}</span>
            <Button size="sm" className="shrink-0" onClick={() => claimFrom(id)}>
              {t.thatWasMe}
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
