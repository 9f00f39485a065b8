import { useState } from "react";
import type { Choice } from "./directory-picker.tsx";

/** Settings hold ids, and pickers show names. */
export interface Names {
  tenant: string;
  of(kind: "person" | "group", id: string): Choice;
  learn(chosen: Choice[]): void;
}

/** For a page that was sent with the names that it needs. */
export function useNames(tenant: string, initial: Choice[]): Names {
  const [known, setKnown] = useState(initial);
  return {
    tenant,
    of: (kind, id) =>
      known.find((each) => each.kind === kind && each.id === id) ?? { kind, id, name: id, known: false },
    learn: (chosen) => setKnown((before) => [...before, ...chosen]),
  };
}
