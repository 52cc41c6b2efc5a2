import { useLocation } from "react-router";
import { useGet, useMe } from "@/api";
import { useLanguage } from "@/lib";
import { may } from "./feature";
import { pages } from "./registry";

/** Pages that share one line of the sidebar, named after the first that the person may open. */
const TOGETHER = [
  ["/characters", "/inner-life", "/voice", "/stickers"],
  ["/memory", "/mood"],
  ["/reminders", "/briefing"],
  ["/home", "/automations", "/playground"],
  ["/family", "/household"],
  ["/inbox", "/customers", "/channels"],
  ["/knowledge", "/tables", "/files"],
  ["/tools", "/toolbox", "/workflows", "/skills", "/mcp", "/sandbox"],
  ["/settings", "/notifications", "/privacy", "/usage", "/traces"],
  ["/admin/models", "/admin/web-access"],
  ["/admin/operations", "/admin/safety"],
];

/** The sidebar's lines, each with its pages. */
export function useSections() {
  const me = useMe();
  const language = useLanguage();
  const { pathname } = useLocation();
  const isOwner = me.role === "owner";
  const channels = useGet("/channels", undefined, { enabled: !isOwner && may(me, "adult"), staleTime: 300_000 });
  const isStaff = isOwner || !!channels.data?.items.length;
  const links = pages.flatMap(({ path, nav, access }) =>
    nav && may(me, access) && (isStaff || !nav.forStaff) ? [{ ...nav, path, label: nav.title[language] }] : [],
  );
  return links.flatMap((link) => {
    const paths = TOGETHER.find((together) => together.includes(link.path)) ?? [link.path];
    const members = paths.flatMap((path) => links.filter((other) => other.path === path));
    const isCurrent = members.some(({ path }) => `${pathname}/`.startsWith(`${path}/`));
    return members[0] === link ? [{ ...link, members, isCurrent }] : [];
  });
}
