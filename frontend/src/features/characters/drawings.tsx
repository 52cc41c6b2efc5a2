import { type DrawingProps, type Expression, Face, Portrait, Turning } from "@/ui";

const SPECTACLES_SLIP: Partial<Record<Expression, number>> = { surprised: 2, sleepy: 4, cross: 3, sad: 3 };

/** Autumn, a persimmon in round spectacles and a scarf. */
export function Qiu(props: DrawingProps) {
  return (
    <Portrait background="#fbead7" {...props}>
      <path d="M32 122q2-19 28-19t28 19z" fill="#7d6b8f" />
      <ellipse cx="60" cy="68" rx="42" ry="36" fill="#f7ad62" />
      <path d="M26 58q4-11 13-15" fill="none" stroke="#fdd9a8" strokeWidth="4" strokeLinecap="round" />
      <path d="M60 34q-14-9-27 2 9 7 19 4-3 8 8 13 11-5 8-13 10 3 19-4-13-11-27-2" fill="#6c8a4b" />
      <Turning expression={props.expression} by="droop" at="60px 37px">
        <path d="M60 37q0-10 5-15" fill="none" stroke="#6b4f35" strokeWidth="4.5" strokeLinecap="round" />
      </Turning>
      <path d="M37 99q23 11 46 0l2 8q-25 12-50 0zM68 109h10l2 13H68z" fill="#c9604e" />
      <Face {...props} browLift={5} />
      <g
        fill="none"
        stroke="#6b4f35"
        strokeWidth="1.6"
        transform={`translate(0 ${SPECTACLES_SLIP[props.expression ?? "calm"] ?? 0})`}
      >
        <circle cx="48" cy="75" r="8.5" />
        <circle cx="72" cy="75" r="8.5" />
        <path d="M56.5 74q3.5-3 7 0" />
      </g>
    </Portrait>
  );
}

/** Barley, a grain in a shopkeeper's cap and apron, with an ear of barley for a feather. */
export function Mai(props: DrawingProps) {
  return (
    <Portrait background="#e2eef7" {...props}>
      <path d="M32 122q2-21 28-21t28 21z" fill="#fff" />
      <path d="M45 103h5v8h20v-8h5l2 19H43z" fill="#3d6f9b" />
      <rect x="28" y="40" width="64" height="63" rx="30" fill="#f8dc9a" />
      <Turning expression={props.expression} by="droop" at="78px 40px">
        <path d="M78 40l12-25" stroke="#c9922f" strokeWidth="2" strokeLinecap="round" />
        {[0, 1, 2].map((step) => (
          <path
            key={step}
            transform={`translate(${step * 3.4} ${step * -7})`}
            d="M82 32q-8-2-6-10 7 2 6 10 4-7 11-4-3 7-11 4"
            fill="#e5b04a"
          />
        ))}
      </Turning>
      <path d="M28 58q0-28 32-28t32 28z" fill="#3d6f9b" />
      <path d="M24 60q36-14 72 0 0 5-6 4-30-7-60 0-6 1-6-4" fill="#2c557a" />
      <Face {...props} />
    </Portrait>
  );
}
