import { useReveal } from "./useReveal";

/** Why something wasn't done, if it wasn't. It is heard, and comes into view. */
export function Refusal({ reason }: { reason: string | undefined }) {
  const words = useReveal<HTMLSpanElement>(reason);
  return (
    <p class="refusal" role="alert">
      {reason && <span ref={words}>{reason}</span>}
    </p>
  );
}
