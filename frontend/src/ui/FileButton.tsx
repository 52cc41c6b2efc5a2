import { Upload } from "lucide-react";
import { useRef } from "react";
import { Button, type ButtonProps, IconButton } from "./Button";

interface FileButtonProps extends Omit<ButtonProps, "onClick"> {
  /** Called once for each chosen file. */
  onFile: (file: File) => unknown;
  accept?: string;
  multiple?: boolean;
  /** Makes it an icon button with this name. */
  label?: string;
}

export function FileButton({ onFile, accept, multiple, label, icon = Upload, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const shared = { icon, onClick: () => input.current?.click(), ...button };
  return (
    <>
      {label ? <IconButton label={label} {...shared} /> : <Button {...shared} />}
      <input
        ref={input}
        type="file"
        hidden
        {...{ accept, multiple }}
        onChange={({ target }) => {
          for (const file of target.files ?? []) onFile(file);
          // Otherwise choosing the same file again would go unnoticed.
          target.value = "";
        }}
      />
    </>
  );
}
