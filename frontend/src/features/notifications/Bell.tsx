import { Bell as BellIcon } from "lucide-react";
import { useNavigate } from "react-router";
import { useGet } from "@/api";
import { IconButton } from "@/ui";
import { useBarStrings } from "./barStrings";

export default function Bell() {
  const t = useBarStrings();
  const navigate = useNavigate();
  const count = useGet("/notifications/unread").data?.count ?? 0;
  return (
    <span className="relative">
      <IconButton icon={BellIcon} label={t.bell(count)} onClick={() => navigate("/notifications")} />
      {count > 0 && (
        <span
          aria-hidden
          className="pointer-events-none absolute end-0.5 top-0.5 min-w-4 rounded-full bg-accent px-1 text-center text-[0.625rem] leading-4 font-semibold text-surface"
        >
          {count > 99 ? "99+" : count}
        </span>
      )}
    </span>
  );
}
