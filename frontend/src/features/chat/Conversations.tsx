import { NavLink } from "react-router";
import { usePaged } from "@/api";
import { PagedView } from "@/ui";

export default function Conversations() {
  return (
    <PagedView list={usePaged("/sessions")}>
      {(sessions) =>
        sessions.map(({ id, title }) => (
          <NavLink key={id} to={`/chat/${id}`} className="truncate px-6 text-sm">
            {title}
          </NavLink>
        ))
      }
    </PagedView>
  );
}
