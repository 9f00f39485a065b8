import { useForceUpdate } from "@mantine/hooks";
import type { Design } from "@/authoring/cards/design.ts";
import { reconciled } from "@/authoring/cards/field-changes.ts";
import { type Reading, readDesign } from "@/authoring/cards/read/read.ts";
import { writeDesign } from "@/authoring/cards/write/write.ts";
import { useDesign } from "../design/use-design.ts";

/** The last reading of each open draft. After an edit here it is the design itself, with spaces that are still being typed. */
const latest = new WeakMap<object, { xml: string; reading: Reading; generation: number }>();

/** The keys typed into one input are undone together. */
function typingIn(): string | undefined {
  const input = document.activeElement;
  return input?.matches("textarea, input:not([type=checkbox], [type=radio], [aria-haspopup])") ? input.id : undefined;
}

export interface Cards {
  design: Design;
  change(design: Design): void;
  /** Grows when the file changes from outside, as by undo. Inputs that keep their own text are keyed by it. */
  generation: number;
}

/** The open draft as cards, or why it has none. */
export function useCards() {
  const { xml, edit, store } = useDesign();
  const render = useForceUpdate();
  let known = latest.get(store);
  if (known?.xml !== xml) {
    known = { xml, reading: readDesign(xml), generation: (known?.generation ?? 0) + 1 };
    latest.set(store, known);
  }
  const { reading, generation } = known;
  if (!reading.design) return { obstacles: reading.obstacles };
  const before = reading.design;
  const change = (changed: Design) => {
    const design = reconciled(before, changed);
    const written = writeDesign(design);
    latest.set(store, { xml: written, reading: { design }, generation });
    if (written !== xml) edit({ xml: written }, typingIn());
    // What is half typed may leave the file as it was.
    render();
  };
  return { cards: { design: before, change, generation } satisfies Cards };
}
