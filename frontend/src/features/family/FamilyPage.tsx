import { useMe } from "@/api";
import { Page } from "@/ui";
import { Sharing } from "./Sharing";
import { useStrings } from "./strings";
import { Tablets } from "./Tablets";

export default function FamilyPage() {
  const t = useStrings();
  // An owner usually comes to set up a relative's tablet; the relative, to choose who is told.
  const isOwner = useMe().role === "owner";
  return (
    <Page title={t.title} description={t.intro}>
      {isOwner && <Tablets />}
      <Sharing />
      {!isOwner && <Tablets />}
    </Page>
  );
}
