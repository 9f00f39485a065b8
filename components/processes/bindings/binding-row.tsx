import { Group, NativeSelect, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Binding } from "@/engine/model/bindings.ts";
import type { HostCodeView } from "@/server/processes/host-code.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import common from "../../common/common.module.css";
import { Notice } from "../../common/notice.tsx";
import { Tag } from "../../common/tag.tsx";
import { asPerson, type Choice, DirectoryPicker } from "../../forms/directory-picker.tsx";
import { ScriptInput } from "../../logic-flows/code-input.tsx";
import classes from "./bindings.module.css";
import { PolicyInputs } from "./policy-inputs.tsx";
import { blankOf } from "./use-bindings-draft.ts";

interface RowProps {
  process: ProcessOverview;
  code: HostCodeView;
  binding: Binding | null;
  isChanged: boolean;
  error: string | undefined;
  onChange(binding: Binding | null): void;
}

export function BindingRow(props: RowProps) {
  const t = useTranslations("bindings");
  const { code, binding, isChanged, error, onChange } = props;
  const { name, isOptional, isBound, plugins, uses } = code;
  const title = isOptional ? uses[0]?.source || t("nobody") : name;
  const kinds = code.kinds.filter((kind) => kind !== "value").filter((kind) => kind !== "plugin" || plugins.length > 0);
  const unchosen = plugins.includes(name) ? "ownPlugin" : isOptional || code.runsAsWritten ? "asWritten" : "notBound";
  const choose = (value: string) => {
    const kind = kinds.find((each) => each === value);
    onChange(kind ? blankOf(kind, code) : null);
  };
  return (
    <li className={classes.row}>
      <div>
        <Group gap={8}>
          <span className={classes.name}>{title}</span>
          {isChanged ? (
            <Tag tone="blue">{t("changed")}</Tag>
          ) : (
            (isBound || !isOptional) && <Tag tone={isBound ? "green" : "amber"}>{t(isBound ? "bound" : "unbound")}</Tag>
          )}
        </Group>
        <Uses code={code} showsSource={binding?.kind === "script"} />
      </div>
      <Stack gap={8}>
        <NativeSelect
          aria-label={t("standIn", { name: isOptional ? uses.map(({ element }) => element).join(", ") : name })}
          data={[{ value: "", label: t(unchosen) }, ...kinds.map((value) => ({ value, label: t(`kinds.${value}`) }))]}
          value={kinds.find((kind) => kind === binding?.kind) ?? ""}
          onChange={(event) => choose(event.target.value)}
        />
        {code.countsVotes && binding?.kind !== "policy" && (
          <Text c="dimmed" size="xs">
            {t("countsVotes")}
          </Text>
        )}
        <Inputs {...props} />
        {error && <Notice tone="red">{error}</Notice>}
      </Stack>
    </li>
  );
}

function Uses({ code: { uses, isOptional }, showsSource }: { code: HostCodeView; showsSource: boolean }) {
  const t = useTranslations("bindings");
  const lines = new Map(
    uses.map(({ place, element, event = "", source, language }) => [
      [t(`places.${place}`, { event }), element, language].filter(Boolean).join(" · "),
      source,
    ]),
  );
  return (
    <ul className={classes.uses}>
      {[...lines].map(([line, source]) => (
        <li key={line}>
          {source && !isOptional ? (
            <details open={showsSource}>
              <summary>{line}</summary>
              <pre className={common.error}>{source}</pre>
            </details>
          ) : (
            line
          )}
        </li>
      ))}
    </ul>
  );
}

function Inputs({ process, code, binding, onChange }: RowProps) {
  const t = useTranslations("bindings");
  // Bindings hold ids, and a picker shows names.
  const [met, setMet] = useState(() => code.people.map(asPerson));
  const people = {
    named: (ids: string[]) =>
      ids.map((id) => met.find((each) => each.id === id) ?? asPerson({ id, name: id, known: false })),
    idsOf(chosen: Choice[]) {
      setMet([...met, ...chosen]);
      return chosen.map(({ id }) => id);
    },
  };
  switch (binding?.kind) {
    case "policy":
      return <PolicyInputs process={process} code={code} binding={binding} people={people} onChange={onChange} />;
    case "people":
      return (
        <DirectoryPicker
          label={t("people")}
          kinds={["person"]}
          tenant={process.tenant}
          single={code.takesOnePerson}
          value={people.named(binding.people)}
          onChange={(chosen) => onChange({ ...binding, people: people.idsOf(chosen) })}
        />
      );
    case "topic":
      return (
        <TextInput
          label={t("topic")}
          value={binding.topic}
          onChange={(event) => onChange({ ...binding, topic: event.target.value })}
        />
      );
    case "plugin":
      return (
        <NativeSelect
          label={t("plugin")}
          data={[...new Set([binding.name, ...code.plugins])]}
          value={binding.name}
          onChange={(event) => onChange({ ...binding, name: event.target.value })}
        />
      );
    case "expression":
      return (
        <Textarea
          label={t("expression")}
          description={t("expressionHelp", { example: exampleAt(code) })}
          autosize
          spellCheck={false}
          value={binding.expression}
          onChange={(event) => onChange({ ...binding, expression: event.target.value })}
        />
      );
    case "script":
      return <ScriptInput value={binding.source} onChange={(source) => onChange({ ...binding, source })} />;
    default:
      return null;
  }
}

function exampleAt({ uses: [use] }: HostCodeView): string {
  if (use?.place === "condition") return "${amount > 1000}";
  if (use?.place === "completion") return "${nrOfCompletedInstances >= 2}";
  const isValue = ["holder", "assignee", "collection", "call", "script"].includes(use?.place ?? "");
  return isValue ? "${reviewer}" : "${execution.setVariable('state', 'done')}";
}
