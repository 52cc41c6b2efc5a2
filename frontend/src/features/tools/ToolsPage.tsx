import { useMe } from "@/api";
import { Page, Tabs } from "@/ui";
import { Calls, Usage } from "./Audit";
import { Grants } from "./Grants";
import { useStrings } from "./strings";

export default function ToolsPage() {
  const t = useStrings();
  const me = useMe();
  return (
    <Page title={t.title} description={t.description}>
      <Tabs
        tabs={[
          { id: "usage", label: t.usage, content: <Usage /> },
          { id: "calls", label: t.calls, content: <Calls /> },
          (me.role === "owner" || me.is_admin) && { id: "grants", label: t.grants, content: <Grants /> },
        ]}
      />
    </Page>
  );
}
