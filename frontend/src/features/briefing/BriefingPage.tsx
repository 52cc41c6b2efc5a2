import { Sunrise } from "lucide-react";
import { api, type Schema, useGet, usePaged } from "@/api";
import { useFormat } from "@/lib";
import { useRefreshOn } from "@/socket";
import {
  ActionButton,
  Card,
  Checkbox,
  CheckboxGroup,
  Disclosure,
  Grid,
  Loaded,
  Page,
  PagedView,
  SettingsForm,
  Switch,
  TextField,
  useForm,
} from "@/ui";
import { useStrings } from "./strings";

const STALE = { refresh: ["/briefings"] };

function Briefing({ text, sections, by_model }: Schema<"Briefing">) {
  const t = useStrings();
  const facts = (
    <Grid>
      {sections.map(({ topic, title, lines }) => (
        <section key={topic}>
          <h3 className="mb-1 text-sm font-medium text-muted">{title}</h3>
          <p className="whitespace-pre-wrap wrap-anywhere">{lines.join("\n")}</p>
        </section>
      ))}
    </Grid>
  );
  if (!by_model) return facts;
  return (
    <>
      <p className="whitespace-pre-wrap wrap-anywhere">{text}</p>
      <Disclosure title={t.facts}>{facts}</Disclosure>
    </>
  );
}

function Settings({ saved }: { saved: Schema<"BriefingSettings"> }) {
  const t = useStrings();

  const form = useForm({
    enabled: false,
    workdays_only: false,
    topics: [],
    place: "",
    ...saved,
    at: saved.at?.slice(0, 5) ?? "",
  });
  return (
    <SettingsForm {...STALE} onSubmit={() => api.put("/briefings/settings", { body: form.values })}>
      <Switch label={t.enabled} {...form.field("enabled")} />
      <Grid>
        <TextField type="time" required label={t.at} {...form.field("at")} />
        <TextField label={t.place} hint={t.placeHint} maxLength={100} {...form.field("place")} />
      </Grid>
      <Checkbox label={t.workdays} {...form.field("workdays_only")} />
      <CheckboxGroup label={t.include} options={t.topics} {...form.field("topics")} />
    </SettingsForm>
  );
}

export default function BriefingPage() {
  const t = useStrings();
  const format = useFormat();

  useRefreshOn("notification", "/briefings");
  return (
    <Page
      title={t.title}
      actions={
        <ActionButton variant="primary" icon={Sunrise} run={() => api.post("/briefings")} {...STALE}>
          {t.now}
        </ActionButton>
      }
    >
      <PagedView
        list={usePaged("/briefings", { query: { limit: 5 } })}
        empty={{ icon: Sunrise, title: t.empty, description: t.emptyHint }}
      >
        {([latest, ...earlier]) => (
          <>
            {latest && (
              <Card title={format.dateTime(latest.created_at)}>
                <Briefing {...latest} />
              </Card>
            )}
            {earlier.length > 0 && (
              <Card title={t.earlier}>
                {earlier.map((each) => (
                  <Disclosure key={each.id} title={format.dateTime(each.created_at)}>
                    <Briefing {...each} />
                  </Disclosure>
                ))}
              </Card>
            )}
          </>
        )}
      </PagedView>
      <Card title={t.settings}>
        <Loaded query={useGet("/briefings/settings")}>{(saved) => <Settings saved={saved} />}</Loaded>
      </Card>
    </Page>
  );
}
