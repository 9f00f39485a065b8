import { useEffect, useSyncExternalStore } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { DraftChoices } from "@/server/processes/drafts/lookups.ts";
import { useDesign } from "../design/use-design.ts";
import { asGroup, asPerson, type Choice } from "../forms/directory-picker.tsx";
import type { Names } from "../forms/use-names.ts";

const retryMs = 5000;
const keyOf = ({ kind, id }: Pick<Choice, "kind" | "id">) => `${kind}:${id}`;

/** What has been fetched for one open draft. Undo, or another admin's save, can bring in any id at any time. */
class Lookups {
  readonly names = new Map<string, Choice>();
  readonly wanted = new Map<string, Pick<Choice, "kind" | "id">>();
  choices?: DraftChoices;
  wantsChoices = false;
  version = 0;
  #isFetching = false;
  readonly #draftId: string;
  readonly #listeners = new Set<() => void>();

  constructor(draftId: string) {
    this.#draftId = draftId;
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  learn(chosen: Choice[]): void {
    for (const choice of chosen) if (!this.wanted.has(keyOf(choice))) this.names.set(keyOf(choice), choice);
  }

  async fetch(): Promise<void> {
    const isNeeded = this.wanted.size > 0 || (this.wantsChoices && !this.choices);
    if (this.#isFetching || !isNeeded || !this.#listeners.size) return;
    this.#isFetching = true;
    const isAnswered = await this.#ask().catch(() => false);
    if (!isAnswered) await new Promise((resolve) => setTimeout(resolve, retryMs));
    this.#isFetching = false;
    this.version++;
    // They render, and their effects ask for whatever is still missing.
    for (const listener of this.#listeners) listener();
  }

  async #ask(): Promise<boolean> {
    if (!this.wanted.size) {
      const answer = await perform("draftChoices", this.#draftId);
      if (!answer.refused) this.choices = answer.value;
      return !answer.refused;
    }
    const asked = [...this.wanted.values()].slice(0, 1000);
    const ids = (kind: string) => asked.filter((each) => each.kind === kind).map(({ id }) => id);
    const answer = await perform("draftNames", { draftId: this.#draftId, people: ids("person"), groups: ids("group") });
    if (answer.refused && answer.refused.code !== "invalid-input") return false;
    const { people = [], groups = [] } = answer.refused ? {} : answer.value;
    const unknown = asked.map((each) => ({ ...each, name: each.id, known: false }));
    for (const each of asked) this.wanted.delete(keyOf(each));
    this.learn([...unknown, ...people.map(asPerson), ...groups.map(asGroup)]);
    return true;
  }
}

const ofDraft = new WeakMap<object, Lookups>();

function useLookups() {
  const { draft } = useDesign();
  const lookups = ofDraft.get(draft) ?? new Lookups(draft.id);
  ofDraft.set(draft, lookups);
  const version = () => lookups.version;
  useSyncExternalStore(lookups.subscribe, version, version);
  useEffect(() => void lookups.fetch());
  return { lookups, draft };
}

/** The names of whomever the open draft mentions. Each is "…" until it has been fetched. */
export function useDraftNames(): Names {
  const { lookups, draft } = useLookups();
  return {
    tenant: draft.tenant,
    learn: (chosen) => lookups.learn(chosen),
    of(kind, id) {
      const found = lookups.names.get(keyOf({ kind, id }));
      if (!found && !lookups.wanted.has(keyOf({ kind, id }))) {
        lookups.wanted.set(keyOf({ kind, id }), { kind, id });
        // A child that renders alone has no effect of ours behind it.
        setTimeout(() => lookups.fetch());
      }
      return found ?? { kind, id, name: "…", known: true };
    },
  };
}

/** Undefined until they have been fetched. */
export function useDraftChoices(): DraftChoices | undefined {
  const { lookups } = useLookups();
  lookups.wantsChoices = true;
  return lookups.choices;
}
