import { Upload } from "lucide-react";
import { type Ref, useRef } from "react";
import { Button, type ButtonProps, IconButton } from "./Button";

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

/** With a `label` it is an icon button of that name. */
export function FileButton(props: Picking & Omit<ButtonProps, "onClick"> & { label?: string }) {
  const { onFile, accept, multiple, label, icon = Upload, ...button } = props;
  const picker = useRef<HTMLInputElement>(null);
  const shared = { icon, onClick: () => picker.current?.click(), ...button };
  return (
    <>
      {label ? <IconButton label={label} {...shared} /> : <Button {...shared} />}
      <FilePicker ref={picker} {...{ onFile, accept, multiple }} />
    </>
  );
}
