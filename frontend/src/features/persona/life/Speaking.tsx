import { HeartPulse } from "lucide-react";
import { Link } from "react-router";
import { useGet, usePaged } from "@/api";
import { useFormat } from "@/lib";
import { Badge, Card, Grid, Loaded, Notice, PagedList, Row, Slider, Switch, Time } from "@/ui";
import { settingFields, useSettings } from "./settings";
import { useStrings } from "./strings";

export function Speaking() {
  const t = useStrings();
  const format = useFormat();

  const now = useGet("/companion/heartbeat").data;
  return (
    <>
      <Loaded query={useSettings()}>
        {(settings) => (
          <Card>
            <Switch label={t.speakFirst} hint={t.speakFirstHint} {...settingFields(settings)("speak_first")} />
            {settings.speak_first && (
              <>
                <Switch label={t.followUp} {...settingFields(settings)("follow_up")} />
                <Grid>
                  <Slider label={t.dailyLimit} min={1} max={5} {...settingFields(settings)("daily_limit")} />
                  <Slider label={t.checkIn} max={30} format={t.days} {...settingFields(settings)("check_in_days")} />
                </Grid>
                <p className="text-xs text-muted">
                  {t.quiet}{" "}
                  <Link to="/notifications?tab=delivery" className="link">
                    {t.setQuiet}
                  </Link>
                </p>
              </>
            )}
          </Card>
        )}
      </Loaded>
      {now && (
        <Notice tone="neutral" icon={HeartPulse}>
          {t.reasons[now.reason]} {now.next_at && t.next(format.dateTime(now.next_at))}
        </Notice>
      )}
      <PagedList list={usePaged("/companion/beats")} empty={{ icon: HeartPulse, title: t.noBeats }}>
        {({ kind, outcome, text, session_id, at }) => (
          <Row
            title={text || t.outcomes[outcome]}
            to={text && session_id ? `/chat/${session_id}` : undefined}
            description={<Time at={at} as="dateTime" />}
            actions={<Badge tone={outcome === "said" ? "success" : "neutral"}>{t.intents[kind]}</Badge>}
          />
        )}
      </PagedList>
    </>
  );
}
