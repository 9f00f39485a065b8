import { ActionIcon, Button, Divider } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { Fragment, useState } from "react";
import { blankClause, expressionOf, type Rule } from "@/authoring/cards/conditions.ts";
import { designLimits } from "@/authoring/cards/design.ts";
import { clausesOf, type Row, rowsOf } from "@/authoring/cards/ranges.ts";
import { currencyOf, type Subject, testable, testsFor } from "@/authoring/cards/subjects.ts";
import classes from "../panel.module.css";
import { TestInputs } from "./test-inputs.tsx";

interface EditorProps {
  rule: Rule;
  known: Subject[];
  /** Whether its last test can be removed too. */
  isOptional?: boolean;
  onChange(rule: Rule): void;
}

export const choosable = (known: Subject[]) =>
  testable(known)
    .filter((subject) => testsFor(subject).length)
    .map((subject) => ({ ...subject, currency: currencyOf(subject, known) }));

const ruleIn = (groups: Row[][]) => groups.map((group) => group.flatMap(clausesOf));

/** Groups of tests on fields. One group is enough, and all of its tests must hold. */
export function ConditionEditor({ rule, known, isOptional, onChange }: EditorProps) {
  const t = useTranslations("builder.panel.rule");
  const addFirst = useTranslations("designer.condition")("add");
  const subjects = choosable(known);
  // Its own rows keep what is half typed, and two limits do not turn into a range under the pointer.
  const [own, setOwn] = useState<Row[][]>();
  const groups = own && expressionOf(ruleIn(own)) === expressionOf(rule) ? own : rule.map(rowsOf);
  const set = (changed: Row[][]) => {
    setOwn(changed);
    onChange(ruleIn(changed));
  };
  const setGroup = (index: number, group: Row[]) => set(groups.with(index, group).filter(({ length }) => length));
  const isFull = rule.flat().length >= designLimits.clauses;
  const adder = (text: string, onClick: () => void) => (
    <Button
      variant="subtle"
      size="compact-sm"
      c="var(--blue)"
      w="fit-content"
      leftSection={<IconPlus size={14} />}
      disabled={isFull}
      onClick={onClick}
    >
      {text}
    </Button>
  );
  return (
    <div className={classes.groups}>
      {groups.map((group, number) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a group is only its place
        <Fragment key={number}>
          {number > 0 && <Divider label={t("or")} />}
          <div className={classes.group}>
            {group.map((row, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: as above
              <Fragment key={index}>
                {index > 0 && <Divider label={t("and")} labelPosition="left" />}
                <div className={classes.clause}>
                  <div className={classes.test}>
                    <TestInputs
                      {...{ row, subjects, isFull }}
                      onChange={(next) => setGroup(number, group.with(index, next))}
                    />
                  </div>
                  {(isOptional || groups.flat().length > 1) && (
                    <ActionIcon
                      variant="subtle"
                      color="gray"
                      mt={4}
                      aria-label={t("remove")}
                      onClick={() => setGroup(number, group.toSpliced(index, 1))}
                    >
                      <IconX size={16} />
                    </ActionIcon>
                  )}
                </div>
              </Fragment>
            ))}
            {adder(t("addAnd"), () => setGroup(number, [...group, blankClause]))}
          </div>
        </Fragment>
      ))}
      {adder(groups.length ? t("addOr") : addFirst, () => set([...groups, [blankClause]]))}
    </div>
  );
}
