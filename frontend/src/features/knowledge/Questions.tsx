import { MessageCircleQuestion } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, usePaged } from "@/api";
import { Badge, Button, FormDialog, PagedList, Row, TextArea, TextField, Time, useForm } from "@/ui";
import { useStrings } from "./strings";

type Question = Schema<"OpenQuestion">;

function AnswerDialog({ question, onClose }: { question: Question; onClose: () => void }) {
  const t = useStrings();
  const form = useForm({ question: question.text, text: "" });
  const save = () =>
    api.post("/knowledge/questions/{question_id}/answer", { path: { question_id: question.id }, body: form.values });
  return (
    <FormDialog title={t.answer} description={t.answerHint} onClose={onClose} refresh={["/knowledge"]} onSubmit={save}>
      <TextField label={t.question} required maxLength={300} {...form.field("question")} />
      <TextArea label={t.answer} required rows={5} {...form.field("text")} />
    </FormDialog>
  );
}

export function Questions() {
  const t = useStrings();
  const [answering, setAnswering] = useState<Question>();
  const questions = usePaged("/knowledge/questions");
  const dismiss = useAction(
    ({ id }: Question) => api.delete("/knowledge/questions/{question_id}", { path: { question_id: id } }),
    { refresh: ["/knowledge/questions"] },
  );
  return (
    <>
      <PagedList
        list={questions}
        empty={{ icon: MessageCircleQuestion, title: t.noQuestions, description: t.noQuestionsHint }}
      >
        {(question) => (
          <Row
            title={question.text}
            badges={question.times > 1 && <Badge tone="warning">{t.times(question.times)}</Badge>}
            description={<Time at={question.asked_at} />}
            actions={
              <>
                <Button size="sm" variant="ghost" onClick={() => dismiss.mutate(question)}>
                  {t.dismiss}
                </Button>
                <Button size="sm" variant="soft" onClick={() => setAnswering(question)}>
                  {t.answer}
                </Button>
              </>
            }
          />
        )}
      </PagedList>
      {answering && <AnswerDialog question={answering} onClose={() => setAnswering(undefined)} />}
    </>
  );
}
