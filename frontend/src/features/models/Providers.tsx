import { KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, useAction } from "@/api";
import { useCommon, useFormat } from "@/lib";
import { Badge, Button, Card, confirmDelete, Empty, Inline, List, Menu, Row } from "@/ui";
import { type Config, type Model, type Provider, useSaveConfig } from "./config";
import { ModelDialog, ProviderDialog } from "./dialogs";
import { useStrings } from "./strings";
import { TrialResult } from "./TrialResult";

function EditMenu({
  name,
  hint,
  onEdit,
  onDelete,
}: {
  name: string;
  hint?: string;
  onEdit: () => void;
  onDelete: () => void;
}) {
  const t = useStrings();
  const common = useCommon();
  return (
    <Menu
      label={`${common.actions}: ${name}`}
      items={[
        { label: common.edit, icon: Pencil, onSelect: onEdit },
        {
          label: common.delete,
          icon: Trash2,
          danger: true,
          onSelect: async () => (await confirmDelete(t.remove(name), hint)) && onDelete(),
        },
      ]}
    />
  );
}

function ModelRow({ config, provider, model }: { config: Config; provider: Provider; model: Model }) {
  const t = useStrings();
  const format = useFormat();
  const save = useSaveConfig(config);
  const [editing, setEditing] = useState(false);
  const uses = Object.entries(t.purposes).filter(([purpose]) => config.routing[purpose]?.includes(model.id));
  const purpose = config.routing.embedding?.includes(model.id) ? "embedding" : "chat";
  const test = useAction(() => api.post("/admin/models/test", { body: { provider, model: model.name, purpose } }));
  return (
    <>
      <Row
        title={model.name}
        badges={uses.map(([purpose, [title]]) => <Badge key={purpose}>{title}</Badge>)}
        description={`${format.number(model.context_tokens ?? 0)} ${t.tokens.toLowerCase()}`}
        actions={
          <>
            <Button size="sm" busy={test.isPending} onClick={() => test.mutate()}>
              {t.test}
            </Button>
            <EditMenu
              name={model.name}
              onEdit={() => setEditing(true)}
              onDelete={() => save.mutate({ models: config.models.filter((other) => other !== model) })}
            />
          </>
        }
      >
        {test.data && <TrialResult trial={test.data} />}
      </Row>
      {editing && <ModelDialog {...{ config, provider, model }} onClose={() => setEditing(false)} />}
    </>
  );
}

function ProviderCard({ config, provider }: { config: Config; provider: Provider }) {
  const t = useStrings();
  const save = useSaveConfig(config);
  const [dialog, setDialog] = useState<"provider" | "model">();
  const close = () => setDialog(undefined);
  const models = config.models.filter((model) => model.provider === provider.id);
  return (
    <Card
      title={
        <Inline>
          {provider.id}
          {provider.has_key && (
            <Badge tone="success" icon={KeyRound}>
              {t.hasKey}
            </Badge>
          )}
        </Inline>
      }
      description={provider.base_url ?? t.local}
      actions={
        <>
          <Button size="sm" icon={Plus} onClick={() => setDialog("model")}>
            {t.addModel}
          </Button>
          <EditMenu
            name={provider.id}
            hint={t.removeProviderHint}
            onEdit={() => setDialog("provider")}
            onDelete={() => save.mutate({ providers: config.providers.filter((other) => other !== provider) })}
          />
        </>
      }
    >
      {models.length > 0 && (
        <List>
          {models.map((model) => (
            <ModelRow key={model.id} {...{ config, provider, model }} />
          ))}
        </List>
      )}
      {dialog === "provider" && <ProviderDialog {...{ config, provider }} onClose={close} />}
      {dialog === "model" && <ModelDialog {...{ config, provider }} onClose={close} />}
    </Card>
  );
}

export function Providers({ config }: { config: Config }) {
  const t = useStrings();
  const [adding, setAdding] = useState(false);
  return (
    <>
      {config.providers.length === 0 && <Empty title={t.noModels} />}
      {config.providers.map((provider) => (
        <ProviderCard key={provider.id} {...{ config, provider }} />
      ))}
      <Button icon={Plus} className="self-start" onClick={() => setAdding(true)}>
        {t.addProvider}
      </Button>
      {adding && <ProviderDialog config={config} onClose={() => setAdding(false)} />}
    </>
  );
}
