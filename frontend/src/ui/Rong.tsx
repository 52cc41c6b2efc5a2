import clsx from "clsx";
import type { ReactNode } from "react";

export type Expression = "calm" | "happy" | "concerned" | "sleepy";

const INK = "#3b2f27";

const EYES: Record<Expression, string> = {
  calm: "M48 74v3.5M72 74v3.5",
  happy: "M44 77q4-6 8 0M68 77q4-6 8 0",
  concerned: "M48 75v2.5M72 75v2.5",
  sleepy: "M44 76q4 4 8 0M68 76q4 4 8 0",
};
const MOUTHS: Record<Expression, string> = {
  calm: "M55.5 84q4.5 4.5 9 0",
  happy: "M54.5 83q5.5 9 11 0z",
  concerned: "M56.5 86q3.5-1 7 0M43.5 69l7-2M76.5 69l-7-2",
  sleepy: "M58 86q2 1.5 4 0",
};

/** The eyes, mouth and cheeks that the drawn characters share, in a 120 by 120 picture. */
export function Face({ expression }: { expression: Expression }) {
  const open = expression === "calm" || expression === "concerned";
  return (
    <g strokeLinecap="round" strokeLinejoin="round">
      <ellipse cx="39.5" cy="84" rx="5.5" ry="3.5" fill="#f2a38c" opacity=".7" />
      <ellipse cx="80.5" cy="84" rx="5.5" ry="3.5" fill="#f2a38c" opacity=".7" />
      <path d={EYES[expression]} fill="none" stroke={INK} strokeWidth={open ? 5.5 : 2.6} />
      <path d={MOUTHS[expression]} fill={expression === "happy" ? "#c9604e" : "none"} stroke={INK} strokeWidth="2" />
    </g>
  );
}

export function Portrait(props: { background: string; className?: string; children: ReactNode }) {
  return (
    <svg viewBox="0 0 120 120" aria-hidden="true" className={clsx("shrink-0 rounded-full", props.className)}>
      <path d="M0 0h120v120H0z" fill={props.background} />
      {props.children}
    </svg>
  );
}

/** Rong, a young banyan spirit: a crown of leaves, hanging roots for hair, two figs and one new shoot. */
export function Rong({ expression = "calm", className }: { expression?: Expression; className?: string }) {
  return (
    <Portrait background="#e4f0d9" className={className}>
      <path
        d="M21 70a15 15 0 0 1-3-26 19 19 0 0 1 22-17 26 26 0 0 1 40 0 19 19 0 0 1 22 17 15 15 0 0 1-3 26z"
        fill="#2f7350"
      />
      <path
        d="M23 66q-4 12 0 21t-1 13M97 66q4 12 0 21t1 11M29 70q-2 14 1 24M91 70q2 12-1 22"
        fill="none"
        stroke="#9a7350"
        strokeWidth="2.4"
        strokeLinecap="round"
      />
      <path d="M34 122q2-21 26-21t26 21z" fill="#b0855a" />
      <path d="M60 106q-12-7-18 1 9 9 18-1 9 10 18 1-6-8-18-1" fill="#5fa868" />
      <rect x="29" y="44" width="62" height="59" rx="28" fill="#fce4c4" />
      <path d="M26 62q-6-16 9-22 5-14 25-14t25 14q15 6 9 22-9 6-17-3-8 8-18-1-9 9-18 1-7 8-15 3" fill="#4f9c63" />
      <path d="M40 47q2-8 11-8-2 8-11 8M63 38q8-3 13 4-8 3-13-4" fill="#8ccb84" />
      <path d="M60 27q-1-7 2-12" fill="none" stroke="#7fbf5f" strokeWidth="2.4" strokeLinecap="round" />
      <path d="M62 16q2-10 14-8-3 11-14 8M61 18q-9 1-11-7 9-1 11 7" fill="#7fbf5f" />
      <circle cx="85" cy="51" r="4" fill="#ee8a5c" />
      <circle cx="90" cy="57" r="3" fill="#f4b45f" />
      <Face expression={expression} />
    </Portrait>
  );
}
