import { Bell as BellIcon } from "lucide-react";
import { useNavigate } from "react-router";
import { useGet } from "@/api";
import { IconButton } from "@/ui";
import { useStrings } from "./strings";

export default function Bell() {
  const t = useStrings();
  const navigate = useNavigate();
  const count = useGet("/notifications/unread").data?.count ?? 0;
  return (
    <span className="relative">
      <IconButton
        icon={BellIcon}
        label={count ? t.unread(count) : t.title}
        onClick={() => navigate("/notifications")}
      />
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
