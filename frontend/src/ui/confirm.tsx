import { create } from "zustand";
import { useCommon } from "@/lib/common";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Inline } from "./layout";

export interface Question {
  title: string;
  description?: string;
  /** The label of the button that agrees. */
  action?: string;
  danger?: boolean;
}

const usePending = create<{ question?: Question; answer?: (agreed: boolean) => void }>(() => ({}));

export function confirm(question: Question): Promise<boolean> {
  usePending.getState().answer?.(false);
  return new Promise((answer) => usePending.setState({ question, answer }));
}

/** The question before something is deleted. */
export function deletion(title: string, description = useCommon.now().irreversible): Question {
  return { title, description, action: useCommon.now().delete, danger: true };
}

export function ConfirmHost() {
  const common = useCommon();
  const { question, answer } = usePending();
  if (!question) return null;
  const close = (agreed: boolean) => {
    usePending.setState({}, true);
    answer?.(agreed);
  };
  return (
    <Dialog title={question.title} description={question.description} onClose={() => close(false)}>
      <Inline className="justify-end">
        <Button onClick={() => close(false)}>{common.cancel}</Button>
        <Button variant={question.danger ? "danger" : "primary"} onClick={() => close(true)}>
          {question.action ?? common.confirm}
        </Button>
      </Inline>
    </Dialog>
  );
}
