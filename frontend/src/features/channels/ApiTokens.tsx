import { useState } from "react";
import { api, type Schema, usePaged } from "@/api";
import { useCommon } from "@/lib";
import {
  Badge,
  CheckboxGroup,
  DeleteButton,
  DialogButton,
  deletion,
  FormDialog,
  PagedList,
  Part,
  Row,
  ShownOnce,
  TextField,
  Time,
  useForm,
} from "@/ui";
import { useChannelStrings } from "./strings";

const STALE = { refresh: ["/me/api-tokens"] };

const SCOPES = ["chat", "home", "personal", "voice"] as const;

function NewToken({ onIssued, onClose }: { onIssued: (token: Schema<"IssuedApiToken">) => void; onClose: () => void }) {
  const t = useChannelStrings();
  const common = useCommon();
  const form = useForm({ name: "", scopes: ["chat"] as Schema<"ApiToken">["scopes"] });
  const { name, scopes: chosen } = form.values;
  const offered = SCOPES.filter(
    (scope) => scope !== "personal" || (chosen.includes("chat") && chosen.includes("home")),
  );
  const scopes = offered.filter((scope) => chosen.includes(scope));
  const issue = async () => onIssued(await api.post("/me/api-tokens", { body: { name, scopes } }));
  const options = offered.map((value) => ({ value, label: t.scopes[value], hint: t.scopeHints[value] }));
  return (
    <FormDialog title={t.newToken} onClose={onClose} onSubmit={issue} {...STALE}>
      <TextField label={common.name} maxLength={100} required {...form.field("name")} />
      <CheckboxGroup label={t.tokenMay} cards options={options} {...form.field("scopes")} />
    </FormDialog>
  );
}

export default function ApiTokens() {
  const t = useChannelStrings();
  const common = useCommon();
  const [issued, setIssued] = useState<Schema<"IssuedApiToken">>();
  const tokens = usePaged("/me/api-tokens");
  return (
    <Part
      description={t.tokensHint(`${location.origin}/v1`)}
      actions={
        <DialogButton dialog={(close) => <NewToken onIssued={setIssued} onClose={close} />}>{t.newToken}</DialogButton>
      }
    >
      {issued && <ShownOnce>{issued.token}</ShownOnce>}
      <PagedList list={tokens} empty={false}>
        {({ id, name, scopes, used_at }) => (
          <Row
            title={name}
            badges={scopes.map((scope) => <Badge key={scope}>{t.scopes[scope]}</Badge>)}
            description={used_at ? <Time at={used_at} /> : t.neverUsed}
            actions={
              <DeleteButton
                ask={deletion(common.remove(name))}
                run={() => api.delete("/me/api-tokens/{token_id}", { path: { token_id: id } })}
                onSuccess={() => id === issued?.id && setIssued(undefined)}
                {...STALE}
              />
            }
          />
        )}
      </PagedList>
    </Part>
  );
}
