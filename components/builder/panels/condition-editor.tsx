import { ActionIcon, Button, Divider, NativeSelect, Text, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { Fragment } from "react";
import { blankClause, type Clause, hasValue, type Rule, takes } from "@/authoring/cards/conditions.ts";
import { designLimits } from "@/authoring/cards/design.ts";
import { holdsPeople, type Subject, testable, testsFor } from "@/authoring/cards/subjects.ts";
import type { Test } from "@/engine/forms/descriptor.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { Notice } from "../../common/notice.tsx";
import { DirectoryPicker } from "../../forms/directory-picker.tsx";
import { NumberText } from "../../forms/number-input.tsx";
import { useSubjectLabel } from "../flow/use-card-sentences.ts";
import classes from "../panel.module.css";
import { useDraftNames } from "../use-lookups.ts";

/** Groups of tests on fields. One group is enough, and all of its tests must hold. */
export function ConditionEditor({
  rule,
  known,
  onChange,
}: {
  rule: Rule;
  known: Subject[];
  onChange(rule: Rule): void;
}) {
  const t = useTranslations("builder.panel.rule");
  const subjects = testable(known).filter((subject) => testsFor(subject).length);
  const count = rule.flat().length;
  const setGroup = (index: number, group: Clause[]) => onChange(rule.with(index, group).filter(({ length }) => length));
  const adder = (text: string, onClick: () => void) => (
    <Button
      variant="subtle"
      size="compact-sm"
      c="var(--blue)"
      w="fit-content"
      leftSection={<IconPlus size={14} />}
      disabled={count >= designLimits.clauses}
      onClick={onClick}
    >
      {text}
    </Button>
  );
  return (
    <>
      {subjects.length ? <Text c="dimmed">{t("help")}</Text> : <Notice tone="amber">{t("noFields")}</Notice>}
      {rule.map((group, number) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a group is only its place, and its inputs keep no state
        <Fragment key={number}>
          {number > 0 && <Divider label={t("or")} my={-6} />}
          <div className={classes.group}>
            {group.map((clause, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: as above
              <Fragment key={index}>
                {index > 0 && <Divider label={t("and")} labelPosition="left" />}
                <div className={classes.clause}>
                  <ClauseInputs
                    {...{ clause, subjects }}
                    onChange={(changed) => setGroup(number, group.with(index, changed))}
                  />
                  <ActionIcon
                    variant="subtle"
                    color="gray"
                    size={36}
                    aria-label={t("remove")}
                    display={count > 1 ? undefined : "none"}
                    onClick={() => setGroup(number, group.toSpliced(index, 1))}
                  >
                    <IconX size={16} />
                  </ActionIcon>
                </div>
              </Fragment>
            ))}
            {adder(t("addAnd"), () => setGroup(number, [...group, blankClause]))}
          </div>
        </Fragment>
      ))}
      {adder(t("addOr"), () => onChange([...rule, [blankClause]]))}
    </>
  );
}

interface ClauseProps {
  clause: Clause;
  onChange(clause: Clause): void;
}

function ClauseInputs({ clause, subjects, onChange }: ClauseProps & { subjects: Subject[] }) {
  const t = useTranslations("builder.panel.rule");
  const labelOf = useSubjectLabel();
  const subject = subjects.find(({ name }) => name === clause.field);
  const options = subjects.map((each) => ({ value: each.name, label: labelOf(each) }));
  const choose = (field: string) => {
    const [test] = subjects.filter(({ name }) => name === field).flatMap(testsFor);
    if (test) onChange({ field, test, value: "" });
  };
  const retest = (test: Test) =>
    onChange({ ...clause, test, value: takes(test) === takes(clause.test) ? clause.value : "" });
  return (
    <>
      <NativeSelect
        aria-label={t("field")}
        data={subject ? options : [{ value: clause.field, label: t("chooseField") }, ...options]}
        value={clause.field}
        onChange={(event) => choose(event.target.value)}
      />
      {subject && (
        <NativeSelect
          aria-label={t("test")}
          data={[...new Set([...testsFor(subject), clause.test])].map((value) => ({
            value,
            label: t(`tests.${value}`),
          }))}
          value={clause.test}
          onChange={(event) => retest(event.target.value as Test)}
        />
      )}
      {subject && takes(clause.test) !== "nothing" && <ValueInput {...{ clause, subject, onChange }} />}
    </>
  );
}

function ValueInput({ clause, subject, onChange }: ClauseProps & { subject: Subject }) {
  const t = useTranslations();
  const names = useDraftNames();
  const { value } = clause;
  const isNumber = takes(clause.test) === "number";
  const set = (next: string) => onChange({ ...clause, value: next });
  const label = { "aria-label": t("builder.panel.rule.value") };
  const input = { ...label, value, onChange: (event: { target: { value: string } }) => set(event.target.value) };
  if (holdsPeople(subject)) {
    return (
      <DirectoryPicker
        {...label}
        single
        kinds={["person"]}
        tenant={names.tenant}
        value={value ? [names.of("person", value)] : []}
        onChange={(chosen) => {
          names.learn(chosen);
          set(chosen[0]?.id ?? "");
        }}
      />
    );
  }
  const { options } = subject;
  if (options)
    return (
      <NativeSelect
        {...input}
        data={
          options.some((each) => each.value === value) ? options : [{ value, label: t("common.choose") }, ...options]
        }
      />
    );
  if (!isNumber) return <TextInput {...input} type={typeOf(subject).isDate ? "date" : "text"} maxLength={100} />;
  return (
    <NumberText
      {...input}
      currency={subject.currency}
      decimals={typeOf(subject).decimals}
      onChange={set}
      error={value !== "" && !hasValue(clause) && t("builder.form.faults.number")}
    />
  );
}
