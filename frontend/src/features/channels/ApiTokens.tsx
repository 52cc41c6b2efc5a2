import { Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, useGet } from "@/api";
import { useCommon } from "@/lib";
import { Button, Card, confirmDelete, IconButton, List, PromptDialog, Row, Time } from "@/ui";
import { Secret } from "./Secret";
import { useChannelStrings } from "./strings";

const STALE = { refresh: ["/me/api-tokens"] };

export default function ApiTokens() {
  const t = useChannelStrings();
  const common = useCommon();
  const [naming, setNaming] = useState(false);
  const [issued, setIssued] = useState<string>();
  const tokens = useGet("/me/api-tokens").data?.items ?? [];
  const remove = useAction(
    async ({ id, name }: Schema<"ApiToken">) =>
      (await confirmDelete(t.removeToken(name))) && api.delete("/me/api-tokens/{token_id}", { path: { token_id: id } }),
    STALE,
  );
  return (
    <Card
      title={t.tokens}
      description={t.tokensHint(`${location.origin}/v1`)}
      actions={<Button onClick={() => setNaming(true)}>{t.newToken}</Button>}
    >
      {issued && (
        <>
          <p className="text-sm">{t.tokenShownOnce}</p>
          <Secret text={issued} />
        </>
      )}
      {tokens.length > 0 && (
        <List>
          {tokens.map((token) => (
            <Row
              key={token.id}
              title={token.name}
              description={token.used_at ? <Time at={token.used_at} /> : t.neverUsed}
              actions={
                <IconButton size="sm" icon={Trash2} label={common.delete} onClick={() => remove.mutate(token)} />
              }
            />
          ))}
        </List>
      )}
      {naming && (
        <PromptDialog
          title={t.newToken}
          label={common.name}
          maxLength={100}
          {...STALE}
          onClose={() => setNaming(false)}
          onSubmit={async (name) => setIssued((await api.post("/me/api-tokens", { body: { name } })).token)}
        />
      )}
    </Card>
  );
}
