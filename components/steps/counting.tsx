import { Checkbox, Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Card } from "../common/page.tsx";
import { Person, useNameOf } from "../common/person.tsx";
import { DirectoryPicker } from "../forms/directory-picker.tsx";
import { Amount, OneOf } from "./inputs.tsx";
import type { SectionProps } from "./step-draft.ts";

export function Counting({ aside, ...props }: SectionProps & { aside?: ReactNode }) {
  const t = useTranslations();
  const { counting, settings: saved } = props.form;
  return (
    <Card title={t("step.counting.title")} aside={aside}>
      <Stack>
        {(!counting || counting.firstDecides) && (
          <Text c="dimmed">{t(counting ? "step.counting.firstDecides" : "step.counting.noPolicy")}</Text>
        )}
        {counting && !counting.firstDecides && <Verdict {...props} />}
        {(counting?.weighs || saved.weights.length > 0) && <Weights {...props} />}
        <Deputies {...props} />
      </Stack>
    </Card>
  );
}

function Verdict({ draft }: SectionProps) {
  const t = useTranslations("step.counting");
  const { veto, hearEveryone } = draft.settings;
  const [who, setWho] = useState<"nobody" | "named" | "anyone">(
    veto === "anyone" ? veto : veto.length ? "named" : "nobody",
  );
  return (
    <>
      <Checkbox
        label={t("hearEveryone")}
        description={t("hearEveryoneHelp")}
        checked={hearEveryone}
        onChange={(event) => draft.set({ hearEveryone: event.target.checked })}
      />
      <OneOf
        label={t("veto.label")}
        description={t("veto.help")}
        values={["nobody", "anyone", "named"]}
        labelOf={(value) => t(`veto.${value}`)}
        value={who}
        onChange={(value) => {
          setWho(value);
          draft.set({ veto: value === "anyone" ? value : [] });
        }}
      />
      {who === "named" && veto !== "anyone" && (
        <DirectoryPicker
          aria-label={t("veto.people")}
          {...draft.picking(veto, (people) => draft.set({ veto: people }))}
        />
      )}
    </>
  );
}

function Weights({ draft }: SectionProps) {
  const t = useTranslations("step.counting");
  const nameOf = useNameOf();
  const { weights } = draft.settings;
  const choose = (people: string[]) =>
    draft.set({
      weights: people.map((person) => weights.find((each) => each.person === person) ?? { person, weight: 2 }),
    });
  return (
    <Stack gap="xs">
      <DirectoryPicker
        label={t("weights")}
        description={t("weightsHelp")}
        {...draft.picking(
          weights.map(({ person }) => person),
          choose,
        )}
      />
      {weights.map(({ person, weight }, index) => (
        <Group key={person} justify="space-between" wrap="nowrap">
          <Person person={draft.person(person)} />
          <Amount
            aria-label={t("weightOf", { name: nameOf(draft.person(person)) })}
            w={88}
            flex="none"
            decimals={0}
            isInline
            error={draft.isInvalid(`weights.${index}`)}
            value={weight}
            onChange={(next) => draft.set({ weights: weights.with(index, { person, weight: next }) })}
          />
        </Group>
      ))}
    </Stack>
  );
}

function Deputies({ form, draft }: SectionProps) {
  const t = useTranslations("step.counting");
  const nameOf = useNameOf();
  const { deputies } = draft.settings;
  const people = new Set([...(form.counting?.designated ?? []), ...form.settings.deputies.map(({ person }) => person)]);
  return [...people].map((person) => (
    <DirectoryPicker
      key={person}
      label={t("deputiesOf", { name: nameOf(draft.person(person)) })}
      description={t("deputiesHelp")}
      {...draft.picking(
        deputies.filter((each) => each.person === person).map(({ deputy }) => deputy),
        (chosen) =>
          draft.set({
            deputies: [
              ...deputies.filter((each) => each.person !== person),
              ...chosen.filter((deputy) => deputy !== person).map((deputy) => ({ person, deputy })),
            ],
          }),
      )}
    />
  ));
}
