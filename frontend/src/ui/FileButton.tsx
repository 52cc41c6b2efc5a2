import { Upload } from "lucide-react";
import { type Ref, useRef } from "react";
import { EitherButton, type EitherButtonProps } from "./Button";

interface Picking {
  /** Called once for each chosen file. */
  onFile: (file: File) => unknown;
  accept?: string;
  multiple?: boolean;
}

/** Unseen. Clicking it through `ref` opens the browser's file chooser. */
export function FilePicker({ onFile, ...input }: Picking & { ref: Ref<HTMLInputElement> }) {
  return (
    <input
      type="file"
      hidden
      {...input}
      onChange={({ target }) => {
        for (const file of target.files ?? []) onFile(file);
        // Otherwise choosing the same file again would go unnoticed.
        target.value = "";
      }}
    />
  );
}

export function FileButton({ onFile, accept, multiple, ...button }: Picking & Omit<EitherButtonProps, "onClick">) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <EitherButton icon={Upload} onClick={() => picker.current?.click()} {...button} />
      <FilePicker ref={picker} {...{ onFile, accept, multiple }} />
    </>
  );
}
