import { Box, Group, Radio, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Json } from "@/engine/base/json.ts";
import type { Binding } from "@/engine/model/bindings.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import type { RouteFieldView } from "@/server/processes/route-fields.ts";
import type { Failure } from "../common/use-action.ts";
import { checkDraft, type Draft, draftOf, valuesOf } from "../forms/draft.ts";
import { Fields } from "../forms/fields.tsx";

interface Choice {
  kind?: string;
  draft: Draft;
}

function storedChoice({ field, binding }: RouteFieldView): Choice {
  const values = binding?.kind === "value" ? { [field.name]: binding.value as Json } : {};
  return { kind: binding?.kind, draft: draftOf([field], values) };
}

function bindingOf({ field }: RouteFieldView, { kind, draft }: Choice): Binding | null {
  if (kind === "value") return { kind, value: valuesOf([field], draft)[field.name] ?? null };
  return kind === "requester" ? { kind } : null;
}

/** What an admin has said of the fields that pick the route, and not yet saved. */
export function useRouteFields({ routeFields, version: latest }: ProcessOverview) {
  // Pinned at the first change, so that a version published meanwhile is a conflict and is never silently replaced.
  const [edit, setEdit] = useState<{ version: number; choices: Map<string, Choice> }>();
  const [failure, setFailure] = useState<Failure>();
  const version = edit?.version ?? latest;
  const choiceOf = (each: RouteFieldView) => edit?.choices.get(each.name) ?? storedChoice(each);
  const changed = routeFields.filter(
    (each) => JSON.stringify(bindingOf(each, choiceOf(each))) !== JSON.stringify(bindingOf(each, storedChoice(each))),
  );
  return {
    version,
    failure,
    choiceOf,
    isChanged: changed.length > 0,
    bindings: Object.fromEntries(changed.map((each) => [each.name, bindingOf(each, choiceOf(each))])),
    choose: ({ name }: RouteFieldView, choice: Choice) =>
      setEdit({ version, choices: new Map(edit?.choices).set(name, choice) }),
    reset: () => setEdit(undefined),
    /** Marks the values that will not do, and says whether all will. */
    check() {
      const given = changed.filter((each) => choiceOf(each).kind === "value");
      const problems = given.flatMap((each) => checkDraft([each.field], choiceOf(each).draft).problems);
      setFailure(problems.length ? { code: "invalid-form", message: "", details: { problems } } : undefined);
      return !problems.length;
    },
  };
}

interface RouteFieldsProps {
  process: ProcessOverview;
  said: ReturnType<typeof useRouteFields>;
}

export function RouteFields({ process: { routeFields, tenant }, said }: RouteFieldsProps) {
  const t = useTranslations("routeFields");
  const comma = useTranslations("common")("comma");
  return (
    <Stack gap="sm">
      <Text c="dimmed" fz={13}>
        {t("help")}
      </Text>
      {routeFields.map((each) => {
        const { name, field, steps, canBeGiven } = each;
        const choice = said.choiceOf(each);
        return (
          <Stack key={name} gap={8}>
            <Radio.Group
              label={field.label}
              description={steps.length > 0 && t("askedAt", { steps: steps.map(({ name }) => name).join(comma) })}
              inputWrapperOrder={["label", "description", "input"]}
              value={choice.kind ?? null}
              onChange={(kind) => said.choose(each, { ...choice, kind })}
            >
              <Group gap="8px 24px" mt={6}>
                <Radio value="requester" label={t("requester")} />
                {canBeGiven && <Radio value="value" label={t("value")} />}
              </Group>
            </Radio.Group>
            {choice.kind === "value" && (
              <Box pl={32}>
                <Fields
                  fields={[{ ...field, label: t("valueOf", { field: field.label }) }]}
                  draft={choice.draft}
                  onChange={(draft) => said.choose(each, { ...choice, draft })}
                  tenant={tenant}
                  failure={said.failure}
                />
              </Box>
            )}
          </Stack>
        );
      })}
      {said.isChanged && (
        <Text c="dimmed" fz={13}>
          {t("publishes", { version: said.version + 1 })}
        </Text>
      )}
    </Stack>
  );
}
