/** What the drawn characters share, in a 120 by 120 picture. */
import clsx from "clsx";
import type { ReactNode } from "react";

export interface Pose {
  /** From 0, closed, to 1. */
  mouth: number;
  blinks: boolean;
}

interface Features {
  /** Open eyes are dots, and closed ones are arcs. */
  eyes: string;
  closed?: boolean;
  brows?: string;
  mouth: string;
  /** In degrees: how the head tilts, and how far the shoot, stalk or feather on it droops. */
  tilt?: number;
  droop?: number;
}

const INK = "#3b2f27";
const LIPS = "#c9604e";
const RAISED_BROWS = "M43.5 69l7-2.5M76.5 69l-7-2.5";
const BLINK = "M44.5 76.5q3.5 1.5 7 0M68.5 76.5q3.5 1.5 7 0";

const EXPRESSIONS = {
  calm: { eyes: "M48 74v3.5M72 74v3.5", mouth: "M55.5 84q4.5 4.5 9 0" },
  happy: { eyes: "M44 77q4-6 8 0M68 77q4-6 8 0", closed: true, mouth: "M54.5 83q5.5 9 11 0z", tilt: -3, droop: -12 },
  concerned: { eyes: "M48 75v2.5M72 75v2.5", brows: RAISED_BROWS, mouth: "M56.5 86q3.5-1 7 0", tilt: 3, droop: 14 },
  sad: {
    eyes: "M48 76.5v1.5M72 76.5v1.5",
    brows: "M43 72l8-3.5M77 72l-8-3.5",
    mouth: "M55.5 88q4.5-4.5 9 0",
    droop: 48,
  },
  surprised: {
    eyes: "M48 73v5M72 73v5",
    brows: "M44 67q4-3 8 0M68 67q4-3 8 0",
    mouth: "M60 84a3 3.6 0 1 0 .01 0z",
    droop: -22,
  },
  shy: { eyes: "M46 76v2M70 76v2", mouth: "M55 86q2.5 2 5 0 2.5 2 5 0", tilt: 6, droop: 22 },
  cross: {
    eyes: "M48 75.5v2M72 75.5v2",
    brows: "M43.5 68.5l8 3.5M76.5 68.5l-8 3.5",
    mouth: "M56 87l4-2 4 2",
    droop: -6,
  },
  thinking: { eyes: "M50 72.5v3M74 72.5v3", brows: "M69 67q4-2.5 8 0", mouth: "M58 86.5l6-1.5", tilt: -6, droop: 8 },
  sleepy: { eyes: "M44 76q4 4 8 0M68 76q4 4 8 0", closed: true, mouth: "M58 86q2 1.5 4 0", tilt: 5, droop: 34 },
} satisfies Record<string, Features>;

export type Expression = keyof typeof EXPRESSIONS;

export interface DrawingProps {
  expression?: Expression;
  pose?: Pose;
  className?: string;
}

const featuresOf = (expression: Expression = "calm"): Features => EXPRESSIONS[expression];

/** `browLift` clears the rims of spectacles. */
export function Face({ expression, pose, browLift = 0 }: DrawingProps & { browLift?: number }) {
  const { eyes, closed, brows, mouth } = featuresOf(expression);
  const blinks = pose?.blinks && !closed;
  const isShy = expression === "shy";
  return (
    <g fill="none" stroke={INK} strokeWidth="2" strokeLinecap="round" strokeLinejoin="round">
      <path d="M38 84h3M79 84h3" stroke={isShy ? "#ee7f72" : "#f2a38c"} strokeWidth={isShy ? 10 : 7} opacity=".7" />
      <path d={blinks ? BLINK : eyes} strokeWidth={closed || blinks ? 2.6 : 5.5} />
      <path d={brows} transform={`translate(0 ${-browLift})`} />
      {expression === "sad" && <path d="M75 82q-4 6 0 6t0-6" fill="#7db9e8" stroke="none" />}
      {pose?.mouth ? (
        <ellipse cx="60" cy="86.5" rx={5 - pose.mouth} ry={1 + pose.mouth * 4} fill={LIPS} />
      ) : (
        <path d={mouth} fill={mouth.endsWith("z") ? LIPS : "none"} />
      )}
    </g>
  );
}

/** A part that turns with the expression, about the point `at`. */
export function Turning(props: { expression?: Expression; by: "tilt" | "droop"; at: string; children: ReactNode }) {
  const style = { rotate: `${featuresOf(props.expression)[props.by] ?? 0}deg`, transformOrigin: props.at };
  return (
    <g style={style} className="duration-500 motion-safe:transition-[rotate]">
      {props.children}
    </g>
  );
}

export function Portrait({
  background,
  expression,
  className,
  children,
}: DrawingProps & { background: string; children: ReactNode }) {
  return (
    <svg viewBox="0 0 120 120" aria-hidden="true" className={clsx("shrink-0 rounded-full", className)}>
      <path d="M0 0h120v120H0z" fill={background} />
      <Turning expression={expression} by="tilt" at="60px 118px">
        {children}
      </Turning>
    </svg>
  );
}
