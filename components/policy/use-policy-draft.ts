import { useState } from "react";
import type { Json } from "@/engine/base/json.ts";
import type { ApproverSource } from "@/engine/model/graph.ts";
import type { PolicyForm } from "@/server/processes/policy.ts";
import type { Choice } from "../forms/directory-picker.tsx";
import { type SourceOptions, useSources } from "./use-sources.ts";

export type Settings = Record<string, Json>;

export interface RuleValue {
  approvers: ApproverSource[];
  policy: string;
  settings: Settings;
  sequential: boolean;
  rejectionEndsRequest: boolean;
}

interface Options extends Omit<SourceOptions, "roles"> {
  policies: PolicyForm["policies"];
}

const suggested: Settings = { share: "2/3", count: 1, people: [] };
const roles = ["manager", "managers", "department-head", "chosen"] as const;

/** A policy's own settings out of those that were entered, with a default for each that was not. */
export function settingsFor(policies: Options["policies"], policy: string, entered: Settings): Settings {
  const properties = Object.entries(policies.find(({ name }) => name === policy)?.schema.properties ?? {});
  return Object.fromEntries(
    properties.flatMap(([name, schema]) => {
      const fallback =
        typeof schema === "object" ? (schema.default ?? (schema.type === "boolean" ? false : undefined)) : undefined;
      const value = Object.hasOwn(entered, name) ? entered[name] : ((fallback as Json | undefined) ?? suggested[name]);
      return value === undefined || value === null ? [] : [[name, value]];
    }),
  );
}

/** The rule being edited. A share or a list of people stays when the admin tries another policy that has one. */
export function usePolicyDraft(value: RuleValue, onChange: (value: RuleValue) => void, options: Options) {
  const { policies, names } = options;
  const { policy, settings } = value;
  const [earlier, setEarlier] = useState<Settings>({});
  const set = (changes: Partial<RuleValue>) => onChange({ ...value, ...changes });
  const enter = (next: string, changes: Settings) => {
    const entered = { ...earlier, ...settings, ...changes };
    setEarlier(entered);
    set({ policy: next, settings: settingsFor(policies, next, entered) });
  };
  const setSetting = (name: string, setting: Json) => enter(policy, { [name]: setting });

  return {
    ...value,
    policies,
    set,
    setSetting,
    tenant: names.tenant,
    setPolicy: (next: string) => enter(next, {}),
    voters: useSources(value.approvers, (approvers) => set({ approvers }), { ...options, roles }),
    /** Settings hold ids. These two give them to, and take them from, a picker. */
    peopleIn: (name: string) => [settings[name] ?? []].flat().map((id) => names.of("person", String(id))),
    setPeopleIn(name: string, chosen: Choice[], single = false) {
      names.learn(chosen);
      setSetting(name, single ? (chosen[0]?.id ?? null) : chosen.map(({ id }) => id));
    },
    /** As the server takes it. */
    rule: { policy, settings, approvers: value.approvers.length ? value.approvers : undefined },
  };
}

export type PolicyDraft = ReturnType<typeof usePolicyDraft>;
