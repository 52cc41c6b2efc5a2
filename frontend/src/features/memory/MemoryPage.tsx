import { Plus } from "lucide-react";
import { useState } from "react";
import { api, useAction } from "@/api";
import { useCommon, useDebounced } from "@/lib";
import { Button, Notice, Page, SearchField, Tabs } from "@/ui";
import { STALE, usePause, useStatus } from "./actions";
import { FactForm } from "./FactForm";
import { FactList } from "./FactList";
import { Graph } from "./Graph";
import { Overview } from "./Overview";
import { Episodes, SearchResults } from "./Recollections";
import { useStrings } from "./strings";
import { YourData } from "./YourData";

function Notices() {
  const t = useStrings();
  const common = useCommon();
  const status = useStatus().data;
  const pause = usePause();
  const retry = useAction(
    (id: string) => api.post("/memory/set-aside/{batch_id}/retry", { path: { batch_id: id } }),
    STALE,
  );
  if (!status) return null;
  return (
    <>
      {status.paused && (
        <Notice
          tone="warning"
          action={
            <Button size="sm" onClick={() => pause.mutate(false)}>
              {t.resume}
            </Button>
          }
        >
          {t.paused}
        </Notice>
      )}
      {status.embedding_error && (
        <Notice tone="warning" title={t.embeddingDown}>
          {status.embedding_error}
        </Notice>
      )}
      {status.set_aside.map((batch) => (
        <Notice
          key={batch.id}
          tone="warning"
          action={
            <Button size="sm" busy={batch.retrying} onClick={() => retry.mutate(batch.id)}>
              {common.retry}
            </Button>
          }
        >
          {t.setAside(batch.last_position - batch.first_position + 1, batch.session_title || t.untitled)}
        </Notice>
      ))}
    </>
  );
}

export default function MemoryPage() {
  const t = useStrings();
  const [adding, setAdding] = useState(false);
  const [typed, setTyped] = useState("");
  const query = useDebounced(typed.trim());
  return (
    <Page
      title={t.title}
      description={t.description}
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          {t.add}
        </Button>
      }
    >
      <Notices />
      <SearchField label={t.search} value={typed} onChange={setTyped} />
      {query ? (
        <SearchResults query={query} />
      ) : (
        <Tabs
          tabs={[
            { id: "facts", label: t.tabs.facts, content: <FactList /> },
            { id: "episodes", label: t.tabs.episodes, content: <Episodes /> },
            { id: "graph", label: t.tabs.graph, content: <Graph /> },
            { id: "overview", label: t.tabs.overview, content: <Overview /> },
            { id: "data", label: t.tabs.data, content: <YourData /> },
          ]}
        />
      )}
      {adding && <FactForm onClose={() => setAdding(false)} />}
    </Page>
  );
}
