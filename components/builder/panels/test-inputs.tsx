import { NativeSelect, Text, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { isExactNumber, takes } from "@/authoring/cards/conditions.ts";
import { isBackwards, type Row } from "@/authoring/cards/ranges.ts";
import { holdsPeople, type Subject, testsFor } from "@/authoring/cards/subjects.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { DateInput } from "../../common/date-input.tsx";
import { NumberText } from "../../forms/number-input.tsx";
import { useSubjectLabel } from "../flow/use-card-sentences.ts";
import classes from "../panel.module.css";
import { PersonInput } from "../person-input.tsx";

interface TestProps {
  row: Row;
  subjects: Subject[];
  /** A range counts as two tests, so a full condition has no room for one more. */
  isFull: boolean;
  onChange(row: Row): void;
}

/** "Between" follows the upper limit that it is made with. */
const choicesFor = (subject: Subject) =>
  testsFor(subject).flatMap((test): Row["test"][] =>
    test === "below" || test === "before" ? [test, "between"] : [test],
  );

const takenBy = (row: Row) => (row.test !== "between" ? takes(row.test) : row.isDate ? "text" : "number");

/** One test of a condition: a field, a comparison, and what it is compared with. */
export function TestInputs({ row, subjects, isFull, onChange }: TestProps) {
  const t = useTranslations("builder.panel.rule");
  const range = useTranslations("designer.test");
  const labelOf = useSubjectLabel();
  const { field } = row;
  const subject = subjects.find(({ name }) => name === field);
  const options = subjects.map((each) => ({ value: each.name, label: labelOf(each) }));
  const choose = (chosen: string) => {
    const [test] = subjects.filter(({ name }) => name === chosen).flatMap(testsFor);
    if (test) onChange({ field: chosen, test, value: "" });
  };
  const fieldInput = (
    <NativeSelect
      className={classes.whole}
      aria-label={t("field")}
      data={subject ? options : [{ value: field, label: t("chooseField") }, ...options]}
      value={field}
      onChange={(event) => choose(event.target.value)}
    />
  );
  if (!subject) return <>{fieldInput}</>;

  const retest = (test: Row["test"]) => {
    const isDate = Boolean(typeOf(subject).isDate);
    const next: Row = test === "between" ? { field, test, value: "", to: "", isDate } : { field, test, value: "" };
    onChange(takenBy(next) === takenBy(row) ? { ...next, value: row.value } : next);
  };
  // A file may spell a test in another way that reads the same.
  const tests = new Map(
    [...(isFull ? testsFor(subject) : choicesFor(subject)), row.test].map((test) => [
      test === "between" ? range(test) : t(`tests.${test}`),
      test,
    ]),
  );
  const shared = { subject, isNumber: takenBy(row) === "number" };
  return (
    <>
      {fieldInput}
      <NativeSelect
        className={row.test === "between" ? classes.whole : undefined}
        aria-label={t("test")}
        data={[...tests].map(([label, value]) => ({ value, label }))}
        value={row.test}
        onChange={(event) => retest(event.target.value as Row["test"])}
      />
      {takenBy(row) !== "nothing" && (
        <ValueInput
          {...shared}
          label={row.test === "between" ? range("lowest") : t("value")}
          value={row.value}
          onChange={(value) => onChange({ ...row, value })}
        />
      )}
      {row.test === "between" && (
        <>
          <ValueInput {...shared} label={range("highest")} value={row.to} onChange={(to) => onChange({ ...row, to })} />
          <Text className={classes.whole} size="xs" c={isBackwards(row) ? "var(--red)" : "dimmed"} aria-live="polite">
            {range(isBackwards(row) ? "backwards" : "included")}
          </Text>
        </>
      )}
    </>
  );
}

interface ValueProps {
  subject: Subject;
  isNumber: boolean;
  label: string;
  value: string;
  onChange(value: string): void;
}

function ValueInput({ subject, isNumber, label, value, onChange }: ValueProps) {
  const t = useTranslations();
  const { isDate, hasOnlyOptions, decimals } = typeOf(subject);
  const input = { "aria-label": label, placeholder: label, value };
  const onType = (event: { target: { value: string } }) => onChange(event.target.value);
  if (holdsPeople(subject)) return <PersonInput aria-label={label} value={value} onChange={onChange} />;
  const { options, currency } = subject;
  if (options && hasOnlyOptions) {
    const isOffered = options.some((each) => each.value === value);
    const data = isOffered ? options : [{ value, label: t("common.choose") }, ...options];
    return <NativeSelect aria-label={label} value={value} data={data} onChange={onType} />;
  }
  if (!isNumber)
    return isDate ? (
      <DateInput {...input} onChange={onChange} />
    ) : (
      <TextInput {...input} maxLength={100} onChange={onType} />
    );
  const unit = currency ?? (subject.isDays && t("designer.test.days"));
  return (
    <NumberText
      {...input}
      {...{ currency, decimals, onChange }}
      rightSection={
        unit && (
          <Text span size="xs" c="dimmed">
            {unit}
          </Text>
        )
      }
      rightSectionWidth={44}
      rightSectionPointerEvents="none"
      error={value !== "" && !isExactNumber(value) && t("builder.form.faults.number")}
    />
  );
}
