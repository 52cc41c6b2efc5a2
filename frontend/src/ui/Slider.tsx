import { useState } from "react";
import { type Bound, Field, type Labelled } from "./fields";

interface SliderProps extends Labelled, Bound<number> {
  min?: number;
  max?: number;
  step?: number;
  disabled?: boolean;
  format?: (value: number) => string;
}

/** Calls `onChange` once, when the thumb is let go. */
export function Slider({
  value,
  onChange,
  min = 0,
  max = 100,
  step,
  disabled,
  format = String,
  ...labels
}: SliderProps) {
  const [dragged, setDragged] = useState<number>();
  const shown = dragged ?? value;
  const commitOnRelease = (input: HTMLInputElement) => {
    // React's onChange fires all along the drag; the browser's own change event marks its end.
    input.onchange = () => {
      onChange(input.valueAsNumber);
      setDragged(undefined);
    };
  };
  return (
    <Field {...labels}>
      {(ids) => (
        <div className="flex items-center gap-3">
          <input
            {...ids}
            {...{ min, max, step, disabled }}
            ref={(input) => void (input && commitOnRelease(input))}
            type="range"
            className="h-6 min-w-0 grow"
            aria-valuetext={format(shown)}
            value={shown}
            onChange={(event) => event.nativeEvent.type === "input" && setDragged(event.target.valueAsNumber)}
          />
          <span className="min-w-10 text-end text-sm text-muted tabular-nums">{format(shown)}</span>
        </div>
      )}
    </Field>
  );
}
