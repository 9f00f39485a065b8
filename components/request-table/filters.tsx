import { Button, CloseButton, Group, Menu, Text } from "@mantine/core";
import { IconFilterPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { RequestTable } from "@/server/requests/lists/table/table.ts";
import type { FieldTest } from "@/server/requests/lists/table/tests.ts";
import { Search } from "../common/search.tsx";
import { Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { DepartmentPicker } from "../directory/department-picker.tsx";
import { asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import { DayFilters } from "../monitoring/day-filters.tsx";
import { FilterSelect, ProcessFilter, type ProcessName } from "../monitoring/filter-select.tsx";
import { useColumnName } from "./columns.tsx";
import { DayRange, FieldFilter } from "./field-filter.tsx";
import classes from "./table.module.css";

const statuses = ["running", "returned", "approved", "rejected", "completed", "withdrawn", "cancelled"] as const;

/** The filters that are added one by one, each with its names in the address. */
const ownFilters = {
  requester: ["requester"],
  department: ["department"],
  holder: ["holder"],
  started: ["from", "until"],
};
/** What means nothing for another process. */
const ofProcess = ["element", "at", "where", "columns", "sums", "by", "sort", "order"];

export const filterNames = [
  "search",
  "status",
  "process",
  "element",
  "at",
  "where",
  ...Object.values(ownFilters).flat(),
];

const cleared = (names: string[]) => Object.fromEntries(names.map((name) => [name, null]));

interface FiltersProps {
  table: RequestTable;
  processes: ProcessName[];
  tenant: string;
}

export function Filters({ table, processes, tenant }: FiltersProps) {
  const t = useTranslations();
  const query = useQuery();
  const columnName = useColumnName(table);
  const search = useRef<HTMLInputElement>(null);
  const adder = useRef<HTMLButtonElement>(null);
  const { chosen, fields, zone } = table;
  // A filter stays on the page while it is empty, until it is removed.
  const [added, setAdded] = useState<string[]>([]);
  const [newest, setNewest] = useState<string>();

  const isOwn = (key: string): key is keyof typeof ownFilters => Object.hasOwn(ownFilters, key);
  const keys = [...Object.keys(ownFilters), ...fields.map(({ key }) => key)];
  const isSet = (key: string) => (isOwn(key) ? ownFilters[key].some((name) => query.get(name)) : key in table.where);
  const shown = [...new Set([...added, ...keys.filter(isSet)])].filter((key) => keys.includes(key));
  const labelOf = (key: string) => (key === "holder" ? t("requestFilters.holder") : columnName(key));

  function setTest(key: string, test: FieldTest) {
    const tests = { ...JSON.parse(query.latest("where") ?? "{}"), [key]: test };
    const filled = Object.entries(tests).filter(([, each]) => JSON.stringify(each) !== "{}");
    query.filter({ where: filled.length ? JSON.stringify(Object.fromEntries(filled)) : null });
  }
  function remove(key: string) {
    setAdded(shown.filter((each) => each !== key));
    if (isOwn(key)) query.filter(cleared(ownFilters[key]));
    else setTest(key, {});
    adder.current?.focus();
  }
  function clear() {
    setAdded([]);
    query.filter(cleared([...filterNames, ...ofProcess]));
    // The box keeps its own text.
    if (search.current) search.current.value = "";
  }

  function inputsOf(key: string): ReactNode {
    const label = labelOf(key);
    const field = fields.find((each) => each.key === key);
    if (field) {
      const test = table.where[key] ?? {};
      return (
        <FieldFilter
          {...{ field, label, test, tenant }}
          people={chosen.people}
          onChange={(next) => setTest(key, next)}
        />
      );
    }
    if (key === "department")
      return (
        <DepartmentPicker
          aria-label={label}
          value={chosen.department ?? null}
          onChange={(found) => query.filter({ department: found?.id })}
        />
      );
    if (key === "started")
      return (
        <DayRange
          label={label}
          from={query.get("from") ?? ""}
          until={query.get("until") ?? ""}
          as={DayFilters}
          onChange={(from, until) => query.filter({ from, until })}
        />
      );
    return (
      <DirectoryPicker
        aria-label={label}
        placeholder={t("requestFilters.anyone")}
        single
        kinds={["person"]}
        tenant={tenant}
        value={chosen.people.filter(({ id }) => id === query.get(key)).map(asPerson)}
        onChange={([choice]) => query.filter({ [key]: choice?.id })}
      />
    );
  }

  const offered = (among: string[]) =>
    among
      .filter((key) => !shown.includes(key))
      .map((key) => (
        <Menu.Item
          key={key}
          onClick={() => {
            setAdded([...shown, key]);
            setNewest(key);
          }}
        >
          {labelOf(key)}
        </Menu.Item>
      ));
  const isFiltered = filterNames.some((name) => query.get(name));
  return (
    <>
      <Group gap="xs">
        <Search ref={search} placeholder={t("table.search")} flex="2 1 16.25rem" />
        <ProcessFilter processes={processes} clears={ofProcess} />
        <FilterSelect
          name="status"
          label={t("requests.status")}
          any={t("requests.any.status")}
          options={[
            ...statuses.map((value) => ({ value, label: t(`statuses.${value}`) })),
            { value: "needs-owner", label: t("states.needs-owner") },
            { value: "overdue", label: t("requestFilters.overdue") },
            { value: "failed", label: t("requests.failed") },
            { value: "suspended", label: t("states.suspended") },
          ]}
        />
        <Menu position="bottom-end" shadow="md" returnFocus={false} onClose={() => adder.current?.focus()}>
          <Menu.Target>
            <Button ref={adder} variant="default" leftSection={<IconFilterPlus size={16} />}>
              {t("table.addFilter")}
            </Button>
          </Menu.Target>
          <Menu.Dropdown className={classes.menu}>
            {offered(Object.keys(ownFilters))}
            <Menu.Divider />
            <Menu.Label>{t(query.get("process") ? "table.formFields" : "table.chooseProcess")}</Menu.Label>
            {offered(fields.map(({ key }) => key))}
          </Menu.Dropdown>
        </Menu>
        {(isFiltered || shown.length > 0) && (
          <Button size="compact-sm" variant="subtle" onClick={clear}>
            {t("requestFilters.clear")}
          </Button>
        )}
      </Group>
      {shown.length > 0 && (
        <div className={classes.filters}>
          {shown.map((key) => (
            <FilterFrame
              // Another process may have a field of the same name, whose inputs must not keep what was typed.
              key={`${query.get("process")} ${key}`}
              label={labelOf(key)}
              takesFocus={key === newest}
              onRemove={() => remove(key)}
              onUse={() => setAdded(shown)}
            >
              {inputsOf(key)}
              {key === "started" && query.get("zone") && (
                <Text c="dimmed" fz={12} mt={4}>
                  {t("days.zone", { zone })}
                </Text>
              )}
            </FilterFrame>
          ))}
        </div>
      )}
      {query.get("element") && table.items.length > 0 && (
        <div>
          <Tag tone="blue">
            {t("requestFilters.at", { at: query.get("at") ?? "", step: chosen.step ?? t("operations.unnamed") })}
          </Tag>
        </div>
      )}
    </>
  );
}

interface FrameProps {
  label: string;
  takesFocus: boolean;
  onUse(): void;
  onRemove(): void;
  children: ReactNode;
}

function FilterFrame({ label, takesFocus, onUse, onRemove, children }: FrameProps) {
  const t = useTranslations("table");
  const frame = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (takesFocus) frame.current?.querySelector<HTMLElement>("input:not([type=hidden])")?.focus();
  }, [takesFocus]);
  return (
    <fieldset ref={frame} className={classes.filter} aria-label={label}>
      <Group justify="space-between" gap={4} wrap="nowrap" mb={2}>
        <Text fz={13} fw={500}>
          {label}
        </Text>
        <CloseButton size={24} aria-label={t("removeFilter", { label })} onClick={onRemove} />
      </Group>
      <div onFocusCapture={onUse}>{children}</div>
    </fieldset>
  );
}
