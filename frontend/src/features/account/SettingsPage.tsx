import { api, useMe } from "@/api";
import { Slot } from "@/app/Slot";
import { languageOf, usePreferences } from "@/lib";
import { useWords } from "@/lib/words";
import { Card, Grid, Page, RadioGroup, Select, SettingsForm, TextField, useForm } from "@/ui";
import { RegionField, ZoneField } from "./fields";
import { SignIns } from "./SignIns";
import { useStrings } from "./strings";

function Profile() {
  const t = useStrings();

  const { display_name, timezone, locale, region } = useMe();
  const form = useForm({ display_name, timezone, locale, region });
  return (
    <Card title={t.profile}>
      <SettingsForm refresh={["/me"]} onSubmit={() => api.patch("/me", { body: form.values })}>
        <Grid>
          <TextField label={t.displayName} required maxLength={64} {...form.field("display_name")} />
          <Select
            label={t.language}
            options={{ en: "English", zh: "中文" }}
            value={languageOf(form.values.locale)}
            onChange={(language) => form.set({ locale: `${language}-${form.values.region}` })}
          />
          <ZoneField {...form.field("timezone")} />
          <RegionField {...form.field("region")} />
        </Grid>
      </SettingsForm>
    </Card>
  );
}

function Appearance() {
  const t = useStrings();
  const { theme, textSize } = usePreferences();
  const words = useWords();
  const set = usePreferences.setState;
  return (
    <Card title={t.appearance} description={t.thisDevice}>
      <RadioGroup label={t.theme} options={t.themes} value={theme} onChange={(theme) => set({ theme })} />
      <RadioGroup
        label={words.textSize}
        options={words.textSizes}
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
      <Profile />
      <Appearance />
      <SignIns />
      <Slot name="settings" props={{}} />
    </Page>
  );
}
