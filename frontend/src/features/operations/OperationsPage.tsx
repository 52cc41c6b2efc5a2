import { api, type Schema, useGet, usePaged } from "@/api";
import { useCommon, useFormat } from "@/lib";
import {
  ActionButton,
  Badge,
  DeleteButton,
  Disclosure,
  deletion,
  LinkButton,
  Page,
  PagedList,
  PagedTable,
  Row,
  Tabs,
  Time,
} from "@/ui";
import { Overview } from "./Overview";
import { useStrings } from "./strings";

const STALE = { refresh: ["/admin/jobs", "/admin/operations"] };

function Job({ job }: { job: Schema<"JobEntry"> }) {
  const t = useStrings();
  const common = useCommon();
  const path = { job_id: job.id };
  const name = t.work[job.kind.split(/[._]/)[0] ?? ""] ?? job.kind;
  return (
    <Row
      title={name}
      badges={
        <>
          <Badge>{job.kind}</Badge>
          {job.running && <Badge tone="info">{t.running}</Badge>}
        </>
      }
      description={
        <>
          <Time at={job.run_at} as="dateTime" />
          {job.error && ` · ${t.attempts(job.attempts)} · ${job.error}`}
        </>
      }
      actions={
        job.dead && (
          <>
            <ActionButton size="sm" run={() => api.post("/admin/jobs/{job_id}/retry", { path })} {...STALE}>
              {common.retry}
            </ActionButton>
            <DeleteButton
              ask={deletion(t.discard(name))}
              run={() => api.delete("/admin/jobs/{job_id}", { path })}
              {...STALE}
            />
          </>
        )
      }
    />
  );
}

function Jobs({ dead }: { dead: boolean }) {
  const t = useStrings();
  const jobs = usePaged("/admin/jobs", { query: { dead } });
  return (
    <>
      <h2 className="font-medium">{dead ? t.dead : t.waiting}</h2>
      <PagedList list={jobs} empty={dead ? { title: t.noDead } : undefined}>
        {(job) => <Job job={job} />}
      </PagedList>
    </>
  );
}

function Storage() {
  const t = useStrings();
  const format = useFormat();
  return (
    <PagedTable
      list={usePaged("/admin/operations/tables")}
      columns={[
        { header: t.table, cell: (table) => table.name },
        { header: t.rows, align: "end", cell: (table) => format.number(table.rows) },
        { header: t.size, align: "end", cell: (table) => format.bytes(table.bytes) },
      ]}
    />
  );
}

function Logs() {
  const t = useStrings();
  const common = useCommon();
  return (
    <PagedList list={usePaged("/admin/operations/logs")} empty={{ title: t.noLogs }}>
      {({ at, level, message }) => (
        <Row
          title={message.split("\n")[0]}
          description={<Time at={at} as="dateTime" />}
          badges={
            <Badge tone={level === "WARNING" ? "warning" : "danger"}>{level === "WARNING" ? t.warning : t.error}</Badge>
          }
        >
          {message.includes("\n") && (
            <Disclosure title={common.details}>
              <pre className="whitespace-pre-wrap text-xs wrap-anywhere">{message}</pre>
            </Disclosure>
          )}
        </Row>
      )}
    </PagedList>
  );
}

export default function OperationsPage() {
  const t = useStrings();
  const version = useGet("/admin/operations").data?.version;
  const jobs = (
    <>
      <Jobs dead />
      <Jobs dead={false} />
    </>
  );
  return (
    <Page
      title={t.title}
      description={version && `Banyan ${version}`}
      actions={<LinkButton to="/admin/users?tab=audit">{t.audit}</LinkButton>}
    >
      <Tabs
        tabs={[
          { id: "overview", label: t.overview, content: <Overview /> },
          { id: "jobs", label: t.jobs, content: jobs },
          { id: "storage", label: t.storage, content: <Storage /> },
          { id: "logs", label: t.logs, content: <Logs /> },
        ]}
      />
    </Page>
  );
}
