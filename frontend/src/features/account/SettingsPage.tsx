import { Slot } from "@/app/Slot";
import { usePreferences } from "@/lib";
import { Card, Page, RadioGroup } from "@/ui";
import { useStrings } from "./strings";

function Appearance() {
  const t = useStrings();
  const { theme, textSize } = usePreferences();
  const set = usePreferences.setState;
  return (
    <Card title={t.appearance} description={t.thisDevice}>
      <RadioGroup label={t.theme} options={t.themes} value={theme} onChange={(theme) => set({ theme })} />
      <RadioGroup
        label={t.textSize}
        options={t.textSizes}
        value={textSize}
        onChange={(textSize) => set({ textSize })}
      />
    </Card>
  );
}

export default function SettingsPage() {
  const t = useStrings();
  return (
    <Page title={t.settings}>
      <Appearance />
      <Slot name="settings" props={{}} />
    </Page>
  );
}
