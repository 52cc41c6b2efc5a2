import { Contact, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, useGet, usePaged } from "@/api";
import { useCommon, useDebounced } from "@/lib";
import {
  Badge,
  Button,
  confirm,
  confirmDelete,
  Dialog,
  Form,
  IconButton,
  Page,
  PagedList,
  Row,
  SearchField,
  Select,
  Switch,
  Tabs,
  TextArea,
  TextField,
  useForm,
  WordsField,
} from "@/ui";
import { useInboxStrings } from "./strings";

type Customer = Schema<"Customer">;

const STALE = { refresh: ["/customers"] };

function Facts({ customer }: { customer: Customer }) {
  const t = useInboxStrings();
  const common = useCommon();
  const [text, setText] = useState("");
  const path = { customer_id: customer.id };
  const facts = usePaged("/customers/{customer_id}/facts", { path });
  const remove = useAction(
    (fact_id: string) => api.delete("/customers/{customer_id}/facts/{fact_id}", { path: { ...path, fact_id } }),
    STALE,
  );
  return (
    <>
      <PagedList list={facts} empty={{ title: t.noFacts }}>
        {(fact) => (
          <Row
            title={fact.text}
            description={fact.heard_in ? t.heardIn(fact.heard_in) : t.byStaff}
            actions={
              <IconButton size="sm" icon={Trash2} label={common.delete} onClick={() => remove.mutate(fact.id)} />
            }
          />
        )}
      </PagedList>
      <Form
        {...STALE}
        submitLabel={common.add}
        onDone={() => setText("")}
        onSubmit={() => api.post("/customers/{customer_id}/facts", { path, body: { text } })}
      >
        <TextField label={t.newFact} required maxLength={200} value={text} onChange={setText} />
      </Form>
    </>
  );
}

function Profile({ customer, others, onClose }: { customer: Customer; others: Customer[]; onClose: () => void }) {
  const t = useInboxStrings();
  const common = useCommon();
  const form = useForm(customer);
  const path = { customer_id: customer.id };
  const isStaff = useGet("/channels").data?.items.some(
    (each) => each.customer_set_id === customer.set_id && each.may_answer,
  );
  const closing = { ...STALE, onSuccess: (done: unknown) => done !== false && onClose() };
  const merge = useAction(async (other_id: string) => {
    const title = t.mergeAsk(others.find(({ id }) => id === other_id)?.name ?? "", customer.name);
    return (
      (await confirm({ title })) &&
      api.post("/customers/{customer_id}/merge/{other_id}", { path: { ...path, other_id } })
    );
  }, closing);
  const forget = useAction(
    async () =>
      (await confirmDelete(t.forgetCustomer(customer.name))) && api.delete("/customers/{customer_id}", { path }),
    closing,
  );
  return (
    <Form
      {...STALE}
      onDone={onClose}
      actions={isStaff && <Button onClick={() => forget.mutate()}>{common.delete}</Button>}
      onSubmit={() => api.patch("/customers/{customer_id}", { path, body: form.values })}
    >
      <TextField label={common.name} required maxLength={100} {...form.field("name")} />
      <WordsField label={t.aliases} hint={t.aliasesHint} {...form.field("aliases")} />
      <TextArea label={t.profile} hint={t.profileHint} maxLength={1000} {...form.field("profile")} />
      <Switch label={t.blocked} disabled={!isStaff} {...form.field("blocked")} />
      {isStaff && others.length > 0 && (
        <Select<string>
          label={t.mergeWith}
          placeholder={common.none}
          options={others.map(({ id, name }) => ({ value: id, label: name }))}
          value=""
          onChange={merge.mutate}
        />
      )}
    </Form>
  );
}

export default function CustomersPage() {
  const t = useInboxStrings();
  const common = useCommon();
  const [search, setSearch] = useState("");
  const [open, setOpen] = useState<Customer>();
  const customers = usePaged("/customers", { query: { q: useDebounced(search) } });
  const others = customers.items.filter(({ id, set_id }) => id !== open?.id && set_id === open?.set_id);
  const close = () => setOpen(undefined);
  return (
    <Page title={t.customers} description={t.customersHint}>
      <SearchField value={search} onChange={setSearch} />
      <PagedList list={customers} empty={{ icon: Contact, title: t.noCustomers }}>
        {(customer) => (
          <Row
            icon={Contact}
            title={customer.name}
            description={[...customer.aliases, customer.profile].filter(Boolean).join(" · ")}
            badges={customer.blocked && <Badge tone="danger">{t.blocked}</Badge>}
            actions={<IconButton size="sm" icon={Pencil} label={common.edit} onClick={() => setOpen(customer)} />}
          />
        )}
      </PagedList>
      {open && (
        <Dialog title={open.name} onClose={close}>
          <Tabs
            tabs={[
              { id: "facts", label: t.facts, content: <Facts customer={open} /> },
              {
                id: "profile",
                label: t.settings,
                content: <Profile customer={open} others={others} onClose={close} />,
              },
            ]}
          />
        </Dialog>
      )}
    </Page>
  );
}
