import { Checkbox, NativeSelect, Radio, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Json } from "@/engine/base/json.ts";
import type { PolicyBinding } from "@/engine/model/bindings.ts";
import { isBuiltIn } from "@/engine/policies/built-in/index.ts";
import type { HostCodeView } from "@/server/processes/host-code.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { Notice } from "../../common/notice.tsx";
import { useWords } from "../../common/use-words.ts";
import type { Choice } from "../../forms/directory-picker.tsx";
import { settingsBeside } from "../../policy/rule-sentence.tsx";
import { SchemaForm } from "../../policy/schema-form.tsx";
import type { Settings } from "../../policy/use-policy-draft.ts";

interface PolicyProps {
  process: ProcessOverview;
  code: HostCodeView;
  binding: PolicyBinding;
  people: { named(ids: string[]): Choice[]; idsOf(chosen: Choice[]): string[] };
  onChange(binding: PolicyBinding): void;
}

/** The rule's essentials. Once it is published, the step's policy page has the rest. */
export function PolicyInputs({ process: { policies, tenant }, code, binding, people, onChange }: PolicyProps) {
  const t = useTranslations();
  const words = useWords();
  const { policy, acceptedFlows = [] } = binding;
  const settings = binding.settings as Settings;
  const setSetting = (name: string, value: Json) => {
    const { [name]: _, ...others } = settings;
    onChange({ ...binding, settings: value === null ? others : { ...others, [name]: value } });
  };
  const draft = {
    settings,
    setSetting,
    tenant,
    peopleIn: (name: string) => people.named([settings[name] ?? []].flat().map(String)),
    setPeopleIn(name: string, chosen: Choice[], single = false) {
      const ids = people.idsOf(chosen);
      setSetting(name, single ? (ids[0] ?? null) : ids);
    },
  };
  const { properties = {} } = policies.find(({ name }) => name === policy)?.schema ?? {};
  const essentials = Object.entries({
    share: { type: "string", title: t("policy.share"), description: t("policy.problems.share-unreadable") },
    count: { type: "integer", title: t("policy.count") },
    people: { format: "people", title: t("policy.designated") },
  } as const).filter(([name]) => name in properties);
  const schema = {
    properties: { ...(isBuiltIn(policy) && Object.fromEntries(essentials)), ...settingsBeside(policy, { properties }) },
  };

  return (
    <>
      {code.uses
        .filter(({ hasOwnPolicy }) => hasOwnPolicy)
        .map(({ elementId, element }) => (
          <Notice key={elementId} tone="amber">
            {t("bindings.ownPolicy", { step: element })}
          </Notice>
        ))}
      <NativeSelect
        label={t("bindings.policy")}
        data={policies.map(({ name, title }) => ({ value: name, label: words.local(title) }))}
        value={policy}
        onChange={(event) => onChange({ ...binding, policy: event.target.value, settings: {} })}
      />
      {Object.keys(schema.properties).length > 0 && (
        <SchemaForm key={policy} schema={schema} draft={draft} problems={[]} />
      )}
      {code.uses.map(({ elementId, element, fork }) => {
        if (!fork) return null;
        const others = acceptedFlows.filter((id) =>
          code.uses.some((use) => use.elementId !== elementId && use.fork?.some(({ flowId }) => flowId === id)),
        );
        return (
          <Radio.Group
            key={elementId}
            label={t("bindings.route", { step: element })}
            value={fork.find(({ flowId }) => acceptedFlows.includes(flowId))?.flowId ?? ""}
            onChange={(flowId) => onChange({ ...binding, acceptedFlows: flowId ? [...others, flowId] : others })}
          >
            <Stack gap={8} mt={8}>
              {fork.map(({ flowId, leadsTo }, index) => (
                <Radio
                  key={flowId}
                  value={flowId}
                  label={t("bindings.byVerdict", { accepted: leadsTo, rejected: fork[1 - index]?.leadsTo ?? "" })}
                />
              ))}
              <Radio
                value=""
                label={t("bindings.byConditions")}
                description={fork.flatMap(({ condition }) => condition ?? []).join(" · ")}
              />
            </Stack>
          </Radio.Group>
        );
      })}
      <Checkbox
        label={t("bindings.rejectionEnds")}
        checked={binding.rejectionEndsRequest ?? false}
        onChange={(event) => onChange({ ...binding, rejectionEndsRequest: event.target.checked })}
      />
    </>
  );
}
