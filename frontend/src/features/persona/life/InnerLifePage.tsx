import { useRefreshOn } from "@/socket";
import { Page, Tabs } from "@/ui";
import { DeskSettings } from "./DeskSettings";
import { Reflections } from "./Reflections";
import { Speaking } from "./Speaking";
import { useStrings } from "./strings";
import { Thoughts } from "./Thoughts";

export default function InnerLifePage() {
  const t = useStrings();
  useRefreshOn("background_thinking", "/companion");
  useRefreshOn("notification", "/companion");
  return (
    <Page title={t.title} description={t.intro}>
      <Tabs
        tabs={[
          { id: "thoughts", label: t.thoughts, content: <Thoughts /> },
          { id: "reflections", label: t.reflections, content: <Reflections /> },
          { id: "speaking", label: t.speaking, content: <Speaking /> },
          { id: "desk", label: t.desk, content: <DeskSettings /> },
        ]}
      />
    </Page>
  );
}
