import { useState } from "react";
import type { Binding } from "@/engine/model/bindings.ts";
import { defaultPolicy } from "@/engine/policies/built-in/index.ts";
import type { HostCodeView } from "@/server/processes/host-code.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { useUnsaved } from "../../common/unsaved.tsx";

/** What an admin has chosen and not yet published. */
export function useBindingsDraft({ hostCode, version: latest }: ProcessOverview) {
  // Pinned at the first change, so that a version published meanwhile is a conflict and is never silently replaced.
  const [draft, setDraft] = useState<{ version: number; chosen: Map<string, Binding | null> }>();
  const bindingOf = ({ name, binding }: HostCodeView) =>
    draft?.chosen.has(name) ? (draft.chosen.get(name) ?? null) : binding;
  const isChanged = (code: HostCodeView) => JSON.stringify(bindingOf(code)) !== JSON.stringify(code.binding);
  useUnsaved(hostCode.some(isChanged));
  return {
    version: draft?.version ?? latest,
    bindingOf,
    isChanged,
    changed: hostCode.filter(isChanged),
    choose(codes: HostCodeView[], binding: Binding | null) {
      const chosen = new Map([...(draft?.chosen ?? []), ...codes.map(({ name }) => [name, binding] as const)]);
      setDraft({ version: draft?.version ?? latest, chosen });
    },
    reset: () => setDraft(undefined),
  };
}

export function blankOf(kind: Binding["kind"], { plugins }: HostCodeView): Binding {
  switch (kind) {
    case "policy":
      return { kind, policy: defaultPolicy, settings: {} };
    case "people":
      return { kind, people: [] };
    case "topic":
      return { kind, topic: "" };
    case "plugin":
      return { kind, name: plugins[0] ?? "" };
    case "expression":
      return { kind, expression: "" };
    case "script":
      return { kind, source: "" };
    case "value":
      return { kind, value: "" };
    default:
      return { kind };
  }
}

export function isBlank(binding: Binding | null): boolean {
  if (binding?.kind === "people") return !binding.people.length;
  return Object.values(binding ?? {}).some((value) => typeof value === "string" && !value.trim());
}
