import { Button, Group, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useRef } from "react";
import type { RequestListing } from "@/server/requests/lists/list.ts";
import { Search } from "../common/search.tsx";
import { Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import { DayFilters } from "./day-filters.tsx";
import { FilterSelect, ProcessFilter, type ProcessName } from "./filter-select.tsx";
import classes from "./monitoring.module.css";

const statuses = ["running", "returned", "approved", "rejected", "completed", "withdrawn", "cancelled"] as const;
export const filterNames = ["search", "status", "process", "element", "at", "requester", "holder", "from", "until"];

interface FiltersProps {
  listing: RequestListing;
  processes: ProcessName[];
  tenant: string;
}

export function RequestFilters({ listing: { chosen, zone, items }, processes, tenant }: FiltersProps) {
  const t = useTranslations();
  const query = useQuery();
  const search = useRef<HTMLInputElement>(null);
  const clear = () => {
    query.filter(Object.fromEntries(filterNames.map((name) => [name, null])));
    // The box keeps its own text.
    if (search.current) search.current.value = "";
  };
  const person = (name: "requester" | "holder", label: string) => (
    <DirectoryPicker
      className={classes.picker}
      label={label}
      placeholder={t("requestFilters.anyone")}
      single
      kinds={["person"]}
      tenant={tenant}
      value={chosen.people.filter(({ id }) => id === query.get(name)).map(asPerson)}
      onChange={([choice]) => query.filter({ [name]: choice?.id })}
    />
  );
  const days = { from: query.get("from") ?? "", until: query.get("until") ?? "" };
  return (
    <>
      <Group gap="xs">
        <Search ref={search} placeholder={t("inbox.search")} flex="2 1 260px" />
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
        <ProcessFilter processes={processes} clears={["element", "at"]} />
      </Group>
      <Group gap="xs" align="flex-start" mt={-6}>
        {person("requester", t("requests.requester"))}
        {person("holder", t("requestFilters.holder"))}
        <DayFilters
          value={days}
          labels={{ from: t("requestFilters.from"), until: t("requestFilters.until") }}
          onChange={(next) => query.filter({ ...next })}
        />
      </Group>
      {filterNames.some((name) => query.get(name)) && (
        <Group gap="xs" mt={-6}>
          {query.get("element") && items.length > 0 && (
            <Tag tone="blue">
              {t("requestFilters.at", { at: query.get("at") ?? "", step: chosen.step ?? t("operations.unnamed") })}
            </Tag>
          )}
          {(days.from || days.until) && (
            <Text c="dimmed" fz={13}>
              {t("days.zone", { zone })}
            </Text>
          )}
          <Button size="compact-sm" variant="subtle" onClick={clear}>
            {t("requestFilters.clear")}
          </Button>
        </Group>
      )}
    </>
  );
}
