import { Plus, X } from "lucide-react";
import { useState } from "react";
import type { Schema } from "@/api";
import { useCommon } from "@/lib";
import {
  Button,
  Checkbox,
  Disclosure,
  FormDialog,
  Grid,
  IconButton,
  NumberField,
  OptionalNumberField,
  TextField,
  useForm,
} from "@/ui";
import { type Config, type Model, type Provider, replacing, STALE, saveConfig } from "./config";
import { useStrings } from "./strings";

interface Props {
  config: Config;
  onClose: () => void;
}

/** `false`, `0.5` and `{"type": "disabled"}` mean what JSON says; anything else is text. */
function fieldValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function ProviderDialog({ config, provider, onClose }: Props & { provider?: Provider }) {
  const t = useStrings();
  const common = useCommon();
  const form = useForm({ id: provider?.id ?? "", base_url: provider?.base_url ?? "", api_key: "", removeKey: false });
  const [extras, setExtras] = useState(() =>
    Object.entries(provider?.extra_body ?? {}).map(([name, value]) => ({
      key: crypto.randomUUID(),
      name,
      text: JSON.stringify(value),
    })),
  );
  const { id, base_url, api_key, removeKey } = form.values;
  const edited: Schema<"ProviderEdit"> = {
    id,
    base_url: base_url || null,
    api_key: removeKey ? "" : api_key || null,
    extra_body: Object.fromEntries(extras.filter(({ name }) => name).map(({ name, text }) => [name, fieldValue(text)])),
  };
  const save = () =>
    saveConfig(config, { providers: replacing<Schema<"ProviderEdit">>(config.providers, provider, edited) });
  return (
    <FormDialog title={provider?.id ?? t.addProvider} refresh={STALE} onSubmit={save} onClose={onClose}>
      {!provider && <TextField label={common.name} required {...form.field("id")} />}
      <TextField
        label={t.address}
        hint={t.addressHint}
        type="url"
        placeholder="https://…/v1"
        {...form.field("base_url")}
      />
      <TextField
        label={t.apiKey}
        hint={provider?.has_key && t.keepKey}
        type="password"
        autoComplete="new-password"
        disabled={removeKey}
        {...form.field("api_key")}
      />
      {provider?.has_key && <Checkbox label={t.removeKey} {...form.field("removeKey")} />}
      <Disclosure title={t.extra} open={extras.length > 0}>
        <p className="text-xs text-muted">{t.extraHint}</p>
        {extras.map((extra) => (
          <div key={extra.key} className="flex items-end gap-2">
            <TextField
              label={t.field}
              value={extra.name}
              onChange={(name) => setExtras(replacing(extras, extra, { ...extra, name }))}
            />
            <TextField
              label={t.value}
              className="grow"
              value={extra.text}
              onChange={(text) => setExtras(replacing(extras, extra, { ...extra, text }))}
            />
            <IconButton
              icon={X}
              label={common.delete}
              onClick={() => setExtras(extras.filter((other) => other !== extra))}
            />
          </div>
        ))}
        <Button
          icon={Plus}
          className="self-start"
          onClick={() => setExtras([...extras, { key: crypto.randomUUID(), name: "", text: "" }])}
        >
          {common.add}
        </Button>
      </Disclosure>
    </FormDialog>
  );
}

export function ModelDialog({ config, provider, model, onClose }: Props & { provider: Provider; model?: Model }) {
  const t = useStrings();
  const form = useForm({
    name: "",
    context_tokens: 32_000,
    temperature: null as number | null,
    input_price: 0,
    output_price: 0,
    ...model,
  });
  const edited = { id: `${provider.id}/${form.values.name}`, provider: provider.id, ...form.values };
  return (
    <FormDialog
      title={model?.id ?? t.addModel}
      refresh={STALE}
      onSubmit={() => saveConfig(config, { models: replacing(config.models, model, edited) })}
      onClose={onClose}
    >
      <TextField label={t.modelName} hint={!provider.base_url && t.localModelHint} required {...form.field("name")} />
      <Grid>
        <NumberField label={t.context} min={1024} step={1} required {...form.field("context_tokens")} />
        <OptionalNumberField
          label={t.temperature}
          hint={t.temperatureHint}
          min={0}
          max={2}
          {...form.field("temperature")}
        />
        <NumberField label={t.inputPrice} min={0} {...form.field("input_price")} />
        <NumberField label={t.outputPrice} min={0} {...form.field("output_price")} />
      </Grid>
    </FormDialog>
  );
}
