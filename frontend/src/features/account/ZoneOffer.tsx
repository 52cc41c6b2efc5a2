import { X } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, useMe } from "@/api";
import { PRIVATE_PREFIX } from "@/api/auth";
import { defineStrings, useCommon } from "@/lib";
import { ActionButton, IconButton, Inline, Notice, toast } from "@/ui";
import { browserZone } from "./zone";

const DECLINED = `${PRIVATE_PREFIX}declinedZone`;

// Apart from the pages' strings, because these load with the chat.
const useStrings = defineStrings({
  en: {
    differs: (own: string, here: string) => `Your reminders follow ${own} time, but this device is in ${here}.`,
    use: "Use this device’s time",
    switched: "The time zone is changed. Your country decides the emergency numbers.",
    check: "Check it",
  },
  zh: {
    differs: (own, here) => `你的提醒按 ${own} 的时间，但这台设备在 ${here}。`,
    use: "改用本设备的时间",
    switched: "时区已更改。紧急电话取决于你设置的国家或地区。",
    check: "去看看",
  },
});

export default function ZoneOffer() {
  const t = useStrings();
  const common = useCommon();
  const navigate = useNavigate();
  const { timezone } = useMe();
  const here = browserZone();
  const [declined, setDeclined] = useState(() => localStorage.getItem(DECLINED));
  if (declined === here) return null;
  const decline = () => {
    localStorage.setItem(DECLINED, here);
    setDeclined(here);
  };
  const switched = () => toast(t.switched, { label: t.check, run: () => navigate("/settings") });
  const choices = (
    <Inline>
      <ActionButton
        size="sm"
        run={() => api.patch("/me", { body: { timezone: here } })}
        onSuccess={switched}
        refresh={["/me"]}
      >
        {t.use}
      </ActionButton>
      <IconButton icon={X} size="sm" label={common.close} onClick={decline} />
    </Inline>
  );
  return <Notice action={choices}>{t.differs(timezone, here)}</Notice>;
}
