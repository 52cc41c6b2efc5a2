import { Plus, Send, Trash2, UserRound } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, useMe, usePaged } from "@/api";
import { useCommon } from "@/lib";
import { Button, Card, confirmDelete, FormDialog, IconButton, PagedList, Row, Select, TextField, useForm } from "@/ui";
import { AddressFields } from "./AddressFields";
import { type Address, urlOf } from "./addresses";
import { useStrings } from "./strings";
import { useTest } from "./useTest";

export function NewContact({ onClose }: { onClose: () => void }) {
  const t = useStrings();
  const common = useCommon();
  const me = useMe();
  const members = usePaged("/household/members").items.filter(({ id }) => id !== me.id);
  const form = useForm({ name: "", member: "", address: { service: "mail" } as Address });
  const { name, member, address } = form.values;
  const save = () =>
    api.post("/contacts", { body: member ? { name, member_id: member } : { name, url: urlOf(address) } });
  return (
    <FormDialog title={t.addContact} onClose={onClose} onSubmit={save} refresh={["/contacts"]}>
      <TextField label={common.name} required maxLength={80} {...form.field("name")} />
      {members.length > 0 && (
        <Select
          label={t.reachedBy}
          placeholder={t.byAddress}
          options={members.map(({ id, display_name }) => ({ value: id, label: `${t.member}: ${display_name}` }))}
          {...form.field("member")}
        />
      )}
      {!member && <AddressFields {...form.field("address")} />}
    </FormDialog>
  );
}

export function Contacts() {
  const t = useStrings();
  const common = useCommon();
  const [adding, setAdding] = useState(false);
  const test = useTest();
  const remove = useAction(
    async ({ id, name }: Schema<"Contact">) =>
      (await confirmDelete(t.remove(name), t.removeContact)) &&
      api.delete("/contacts/{contact_id}", { path: { contact_id: id } }),
    { refresh: ["/contacts"] },
  );
  return (
    <Card
      title={t.tabs.contacts}
      description={t.contactsHint}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t.addContact}
        </Button>
      }
    >
      <PagedList list={usePaged("/contacts")} empty={{ icon: UserRound, title: t.noContacts }}>
        {(contact) => (
          <Row
            icon={UserRound}
            title={contact.name}
            description={contact.service ?? t.member}
            actions={
              <>
                <IconButton
                  icon={Send}
                  label={t.test}
                  busy={test.isPending && test.variables === contact.id}
                  onClick={() => test.mutate(contact.id)}
                />
                <IconButton icon={Trash2} label={common.delete} onClick={() => remove.mutate(contact)} />
              </>
            }
          />
        )}
      </PagedList>
      {adding && <NewContact onClose={() => setAdding(false)} />}
    </Card>
  );
}
