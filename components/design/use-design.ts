import { createContext, use, useMemo, useSyncExternalStore } from "react";
import type { Access } from "@/server/processes/access.ts";
import type { DraftView } from "@/server/processes/drafts/drafts.ts";
import type { DraftStore } from "./draft-store.ts";

export const DraftContext = createContext<{ draft: DraftView; store: DraftStore } | undefined>(undefined);

export interface Edit {
  xml?: string;
  access?: Partial<Access>;
}

/** The draft that the design pages share. Every edit is saved by itself, checked, and can be undone. */
export function useDesign() {
  const opened = use(DraftContext);
  if (!opened) throw new Error("Only the pages under /design have a draft.");
  const { draft, store } = opened;
  const state = useSyncExternalStore(store.subscribe, store.read, store.read);
  const { content, check } = state;
  const access = useMemo(() => ({ ...draft.presentAccess, ...content.access }), [draft, content.access]);

  /** Edits in a row with the same `group`, such as the keys typed into one input, are undone together. */
  const edit = ({ xml, access }: Edit, group?: string) => {
    const now = store.read().content;
    const changed = Object.entries({ ...now.access, ...access }).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(draft.presentAccess[name as keyof Access]),
    );
    store.edit({ xml: xml ?? now.xml, access: access ? Object.fromEntries(changed) : now.access }, group);
  };
  return {
    /** As it was opened. */
    draft,
    xml: content.xml,
    access,
    edit,
    /** Those of the last save. */
    findings: check?.findings ?? [],
    state,
    store,
  };
}
