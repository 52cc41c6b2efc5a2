import { Download, MessageCircle, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, download, useAction, useMe } from "@/api";
import { may } from "@/app/feature";
import { sendFile } from "@/features/files/send";
import { useCommon } from "@/lib";
import {
  Badge,
  Button,
  Card,
  confirmDelete,
  FileButton,
  Grid,
  Inline,
  LinkButton,
  Loaded,
  Menu,
  Page,
  PromptDialog,
  toast,
} from "@/ui";
import { Avatar, type Persona, usePersonas } from "./Avatar";
import { useStrings } from "./strings";
import { useStartChat } from "./useStartChat";

function CharacterCard({ persona }: { persona: Persona }) {
  const t = useStrings();
  const common = useCommon();
  const me = useMe();
  const start = useStartChat();
  const path = { persona_id: persona.id };
  const remove = useAction(() => api.delete("/personas/{persona_id}", { path }), { refresh: ["/personas"] });
  const exports = (["png", "json", "charx"] as const).map((format) => ({
    label: t.exportAs(format.toUpperCase()),
    icon: Download,
    onSelect: () =>
      download("/personas/{persona_id}/export", `${persona.name}.${format}`, { path, query: { format } }).catch(
        toast.error,
      ),
  }));
  const askToDelete = async () => (await confirmDelete(t.remove(persona.name), t.removeHint)) && remove.mutate();
  const mayDelete = !persona.shipped && (me.role === "owner" || persona.created_by === me.id);
  return (
    <Card>
      <div className="flex grow gap-4">
        <Avatar character={persona} className="size-20" />
        <div className="min-w-0">
          <Inline>
            <h2 className="min-w-0 font-display text-lg font-semibold">{persona.name}</h2>
            {persona.shipped && <Badge>{t.shipped}</Badge>}
          </Inline>
          <p className="mt-1 line-clamp-3 text-sm text-muted">{persona.tagline}</p>
        </div>
      </div>
      <Inline>
        <Button
          variant="soft"
          icon={MessageCircle}
          className="grow"
          busy={start.isPending}
          onClick={() => start.mutate(persona.id)}
        >
          {t.talk}
        </Button>
        {may(me, "adult") && (
          <>
            <LinkButton icon={Pencil} to={`/characters/${persona.id}`}>
              {common.edit}
            </LinkButton>
            <Menu
              label={`${common.actions}: ${persona.name}`}
              items={[
                ...exports,
                mayDelete && { label: common.delete, icon: Trash2, danger: true, onSelect: askToDelete },
              ]}
            />
          </>
        )}
      </Inline>
    </Card>
  );
}

export default function CharactersPage() {
  const t = useStrings();
  const common = useCommon();
  const navigate = useNavigate();
  const isAdult = may(useMe(), "adult");
  const [naming, setNaming] = useState(false);
  const importCard = useAction((file: File) => sendFile("/personas/import", file), {
    refresh: ["/personas"],
    onSuccess: ({ name, dropped_assets }) => {
      toast(t.imported(name));
      if (dropped_assets > 0) toast.error(t.dropped(dropped_assets));
    },
  });
  const create = async (name: string) =>
    navigate(`/characters/${(await api.post("/personas", { body: { definition: { name } } })).id}`);
  return (
    <Page
      title={t.title}
      description={t.intro}
      actions={
        isAdult && (
          <>
            <FileButton
              multiple
              accept=".json,.png,.charx,.jpg,.jpeg"
              busy={importCard.isPending}
              onFile={importCard.mutate}
            >
              {t.importCard}
            </FileButton>
            <Button variant="primary" icon={Plus} onClick={() => setNaming(true)}>
              {t.newCharacter}
            </Button>
          </>
        )
      }
    >
      <Loaded query={usePersonas()}>
        {({ items }) => (
          <Grid>
            {items.map((persona) => (
              <CharacterCard key={persona.id} persona={persona} />
            ))}
          </Grid>
        )}
      </Loaded>
      {naming && (
        <PromptDialog
          title={t.newCharacter}
          label={t.fields.name}
          maxLength={100}
          submitLabel={common.create}
          refresh={["/personas"]}
          onSubmit={create}
          onClose={() => setNaming(false)}
        />
      )}
    </Page>
  );
}
