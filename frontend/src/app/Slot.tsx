import { useAuth } from "@/api/auth";
import { Boundary } from "@/ui";

import { may, type SlotProps } from "./feature";
import { fillingsOf } from "./registry";

/** Draws what the features have put in a named slot. */
export function Slot<Name extends keyof SlotProps>({ name, props }: { name: Name; props: SlotProps[Name] }) {
  const me = useAuth((auth) => auth.me);
  return fillingsOf(name)
    .filter(({ access, when }) => may(me, access) && (when?.(props) ?? true))
    .map(({ key, Component }) => (
      <Boundary key={key}>
        <Component {...props} />
      </Boundary>
    ));
}
