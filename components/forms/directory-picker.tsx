import { Group, MultiSelect, type MultiSelectProps, Select, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconUsersGroup, IconUserUp } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { unaccented } from "@/common/unaccented.ts";
import type { Named } from "@/engine/base/named.ts";
import { Avatar, useNameOf } from "../common/person.tsx";

/** A `source` is a way of finding people, such as the requester's manager. */
export type Choice = Named & { kind: "person" | "group" | "source" };

export const asPerson = (named: Named): Choice => ({ ...named, kind: "person" });
export const asGroup = (named: Named): Choice => ({ ...named, kind: "group" });

interface PickerProps
  extends Pick<
    MultiSelectProps,
    "label" | "description" | "error" | "placeholder" | "withAsterisk" | "aria-label" | "className" | "openOnFocus"
  > {
  kinds: ("person" | "group")[];
  /** Offered ahead of what the search finds. */
  sources?: Choice[];
  tenant: string;
  /** At most one is chosen. */
  single?: boolean;
  value: Choice[];
  onChange(value: Choice[]): void;
}

const keyOf = ({ kind, id }: Choice) => `${kind}:${id}`;

/** Searches people and groups on the server as one types, so the directory's size does not matter. */
export function DirectoryPicker({
  kinds,
  sources = [],
  tenant,
  single,
  value,
  onChange,
  placeholder,
  ...input
}: PickerProps) {
  const t = useTranslations("picker");
  const nameOf = useNameOf();
  const [isOpen, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const [found, setFound] = useState<{ search: string; choices: Choice[] }>();
  // A single select shows its choice's name as the search text.
  const typed = single && search === (value[0] && nameOf(value[0])) ? "" : search.trim();
  const [wanted] = useDebouncedValue(typed, 150);
  const kindList = kinds.join();

  useEffect(() => {
    if (!isOpen) return;
    let isCurrent = true;
    const searched = (["person", "group"] as const).filter((kind) => kindList.includes(kind));
    perform("searchDirectory", { kinds: searched, search: wanted, tenant }).then(
      (answer) => isCurrent && setFound({ search: wanted, choices: answer.refused ? [] : answer.value }),
      () => isCurrent && setFound({ search: wanted, choices: [] }),
    );
    return () => {
      isCurrent = false;
    };
  }, [isOpen, wanted, tenant, kindList]);

  const matches = ({ id, name }: Choice) => unaccented(`${name} ${id}`).includes(unaccented(typed));
  const offered = [...sources, ...(found?.choices ?? [])].filter(matches);
  const choices = new Map([...offered, ...value].map((choice) => [keyOf(choice), choice]));
  const offeredKeys = new Set(offered.map(keyOf));
  const choose = (keys: (string | null)[]) => onChange(keys.flatMap((key) => choices.get(key ?? "") ?? []));

  const shared = {
    ...input,
    searchable: true,
    // Matches can arrive after the last key. Mantine looks for the first again only when this or the text changes.
    selectFirstOptionOnChange: typed !== "" && offered.length > 0,
    data: [...choices].map(([key, choice]) => ({ value: key, label: nameOf(choice) })),
    placeholder: value.length ? undefined : (placeholder ?? t("search")),
    nothingFoundMessage: t(found?.search === typed ? "nothing" : "searching"),
    searchValue: search,
    onSearchChange: setSearch,
    onDropdownOpen: () => setOpen(true),
    onDropdownClose: () => setOpen(false),
    filter: (({ options }) =>
      options.filter((option) => "value" in option && offeredKeys.has(option.value))) as MultiSelectProps["filter"],
    renderOption: ({ option }: { option: { value: string } }) => <Option choice={choices.get(option.value)} />,
  };
  if (single)
    return <Select {...shared} clearable value={value[0] ? keyOf(value[0]) : null} onChange={(key) => choose([key])} />;
  // A list that stayed open would lie over the form's button, and a tap meant for that would pick someone.
  const chooseAndClose = (keys: string[]) => {
    choose(keys);
    setOpen(false);
  };
  return (
    <MultiSelect
      {...shared}
      hidePickedOptions
      dropdownOpened={isOpen}
      value={value.map(keyOf)}
      onChange={chooseAndClose}
    />
  );
}

function Option({ choice }: { choice: Choice | undefined }) {
  if (!choice) return null;
  const Icon = choice.kind === "group" ? IconUsersGroup : IconUserUp;
  return (
    <Group gap={8} wrap="nowrap">
      {choice.kind === "person" ? <Avatar person={choice} /> : <Icon size={20} stroke={1.5} />}
      <span>{choice.name}</span>
      {choice.kind !== "source" && choice.id !== choice.name && (
        <Text component="span" size="xs">
          {choice.id}
        </Text>
      )}
    </Group>
  );
}
