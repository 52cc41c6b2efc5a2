import { Page } from "@/ui";
import { Sharing } from "./Sharing";
import { useStrings } from "./strings";
import { Tablets } from "./Tablets";

export default function FamilyPage() {
  const t = useStrings();
  return (
    <Page title={t.title} description={t.intro}>
      <Sharing />
      <Tablets />
    </Page>
  );
}
