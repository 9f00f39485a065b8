import { useState } from "react";
import type { Json } from "@/engine/variables/json.ts";
import type { PolicyForm } from "@/server/processes/policy.ts";
import { asPerson, type Choice } from "../forms/directory-picker.tsx";
import { useApprovers } from "./use-approvers.ts";

export type Settings = Record<string, Json>;

const suggested: Settings = { share: "2/3", count: 1, people: [] };

/** The rule being edited. A share or a list of people stays when the admin tries another policy that has one. */
export function usePolicyDraft(form: PolicyForm) {
  const { process, step, policies, current, people: mentioned } = form;
  // Pinned, so that a version published meanwhile is a conflict and is never silently replaced.
  const [version] = useState(process.version);
  const [policy, setPolicy] = useState(current.policy ?? "all-pass");
  const [entered, setEntered] = useState(current.settings as Settings);
  const [people, setPeople] = useState(mentioned.map(asPerson));
  const [sequential, setSequential] = useState(current.sequential);
  const [rejectionEndsRequest, setRejectionEndsRequest] = useState(current.rejectionEndsRequest);
  const approvers = useApprovers(form);

  const properties = Object.entries(policies.find(({ name }) => name === policy)?.schema.properties ?? {});
  const settings: Settings = Object.fromEntries(
    properties.flatMap(([name, schema]) => {
      const fallback =
        typeof schema === "object" ? (schema.default ?? (schema.type === "boolean" ? false : undefined)) : undefined;
      const value = Object.hasOwn(entered, name) ? entered[name] : ((fallback as Json | undefined) ?? suggested[name]);
      return value === undefined || value === null ? [] : [[name, value]];
    }),
  );
  const setSetting = (name: string, value: Json) => setEntered((before) => ({ ...before, [name]: value }));

  return {
    ...{ policy, setPolicy, settings, setSetting, approvers, version },
    ...{ sequential, setSequential, rejectionEndsRequest, setRejectionEndsRequest },
    tenant: process.tenant,
    /** Settings hold ids. These two give them to, and take them from, a picker. */
    peopleIn: (name: string) =>
      [settings[name] ?? []]
        .flat()
        .map(
          (id) => people.find((each) => each.id === id) ?? asPerson({ id: String(id), name: String(id), known: false }),
        ),
    setPeopleIn(name: string, chosen: Choice[], single = false) {
      setPeople([...people, ...chosen]);
      setSetting(name, single ? (chosen[0]?.id ?? null) : chosen.map(({ id }) => id));
    },
    rule: {
      processId: process.id,
      step: step.id,
      policy,
      settings,
      approvers: approvers.asked.length ? approvers.asked : undefined,
    },
  };
}

export type PolicyDraft = ReturnType<typeof usePolicyDraft>;
