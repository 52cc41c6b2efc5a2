import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type ActionOptions, perform } from "@/api/actions";
import { useCommon } from "@/lib/common";
import { EitherButton, type EitherButtonProps } from "./Button";
import type { MenuItem } from "./Menu";

type Look = Omit<EitherButtonProps, "onClick">;
type ActionProps<Result> = Look & ActionOptions<Result> & { run: () => Promise<Result> };

/** A button that makes a change with `perform`. It is busy until that is over, so a second click does nothing. */
export function ActionButton<Result>({ run, ask, refresh, success, onSuccess, busy, ...look }: ActionProps<Result>) {
  const [running, setRunning] = useState(false);
  const start = () => {
    setRunning(true);
    return run();
  };
  const onClick = async () => {
    await perform(start, { ask, refresh, success, onSuccess });
    setRunning(false);
  };
  return <EitherButton {...look} busy={busy || running} onClick={onClick} />;
}

export function DeleteButton<Result>(props: ActionProps<Result>) {
  return <ActionButton size="sm" icon={Trash2} label={useCommon().delete} {...props} />;
}

type DialogButtonProps = Look & { dialog: (close: () => void) => ReactNode };

export function DialogButton({ dialog, ...look }: DialogButtonProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <EitherButton {...look} onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

export const AddButton = (props: DialogButtonProps) => <DialogButton variant="primary" icon={Plus} {...props} />;

export function EditButton(props: DialogButtonProps) {
  return <DialogButton size="sm" icon={Pencil} label={useCommon().edit} {...props} />;
}

export const editItem = (onSelect: () => void): MenuItem => ({ label: useCommon.now().edit, icon: Pencil, onSelect });

export function deleteItem<Result>(run: () => Promise<Result>, options: ActionOptions<Result>): MenuItem {
  return { label: useCommon.now().delete, icon: Trash2, danger: true, onSelect: () => perform(run, options) };
}
