import { Button, Checkbox, Divider, NativeSelect, Popover, Stack } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconColumns3 } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { startTransition, useEffect, useOptimistic } from "react";
import type { RequestTable } from "@/server/requests/lists/table/table.ts";
import { useQuery } from "../common/use-query.ts";
import { canSum, sortableColumns, useColumnName } from "./columns.tsx";
import classes from "./table.module.css";

const mostSums = 10;
/** An empty parameter is left out of the address, which would bring the usual columns back. */
const none = ",";

/** The fields that are added up: those that were chosen, or else the amounts among the columns. */
export function useSums({ fields, columns }: RequestTable): string[] {
  const asked = useQuery().get("sums")?.split(",");
  const isChosen = ({ key, isAmount }: (typeof fields)[number]) =>
    asked ? asked.includes(key) : isAmount && columns.includes(key);
  return fields.flatMap((field) => (canSum(field) && isChosen(field) ? field.key : [])).slice(0, mostSums);
}

type Choice = { columns?: string; sums?: string };

/** The choice is in the address, and this browser remembers it for each process. */
export function ColumnMenu({ table }: { table: RequestTable }) {
  const t = useTranslations("table");
  const query = useQuery();
  const columnName = useColumnName(table);
  const process = query.get("process") ?? "";
  const [remembered, remember] = useLocalStorage<Record<string, Choice>>({ key: "request-columns", defaultValue: {} });
  const isChosen = Boolean(query.get("columns") ?? query.get("sums"));
  const earlier = remembered[process];
  // biome-ignore lint/correctness/useExhaustiveDependencies: `query` is new at each render
  useEffect(() => {
    if (!isChosen && earlier) query.replace(earlier);
  }, [isChosen, earlier]);

  const [shown, show] = useOptimistic({ columns: table.columns, sums: useSums(table) });
  const choose = (name: keyof Choice) => (keys: string[]) => {
    const change = { [name]: keys.join(",") || none };
    remember({ ...remembered, [process]: { ...earlier, ...change } });
    startTransition(() => {
      show({ ...shown, [name]: keys });
      query.replace(change);
    });
  };
  const reset = () => {
    remember(Object.fromEntries(Object.entries(remembered).filter(([id]) => id !== process)));
    query.replace({ columns: null, sums: null });
  };
  const boxes = (keys: readonly string[], isDisabled?: (key: string) => boolean) => (
    <Stack gap={8} mt={6}>
      {keys.map((key) => (
        <Checkbox key={key} value={key} label={columnName(key)} disabled={isDisabled?.(key)} />
      ))}
    </Stack>
  );
  const own = table.fields.flatMap(({ key, lines }) => (lines ? [] : key));
  const summable = table.fields.filter(canSum).map(({ key }) => key);
  const orders = [...sortableColumns, ...own].flatMap((key) =>
    (["desc", "asc"] as const).map((order) => ({
      value: `${order} ${key}`,
      label: t(`orders.${order}`, { column: columnName(key) }),
    })),
  );
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button variant="default" leftSection={<IconColumns3 size={16} />}>
          {t("columnMenu")}
        </Button>
      </Popover.Target>
      <Popover.Dropdown className={classes.menu}>
        <Stack gap="sm">
          <NativeSelect
            label={t("sortBy")}
            data={orders}
            value={`${table.order} ${table.sort}`}
            onChange={({ target: { value } }) => {
              const [order, sort] = value.split(/ (.*)/s);
              query.filter({ sort, order });
            }}
          />
          <Checkbox.Group
            label={t("show")}
            description={!process && t("chooseProcess")}
            value={shown.columns}
            onChange={choose("columns")}
          >
            {boxes([...own, ...table.ownColumns])}
          </Checkbox.Group>
          {summable.length > 0 && (
            <>
              <Divider />
              <Checkbox.Group label={t("addUp")} value={shown.sums} onChange={choose("sums")}>
                {boxes(summable, (key) => shown.sums.length >= mostSums && !shown.sums.includes(key))}
              </Checkbox.Group>
            </>
          )}
          {isChosen && (
            <Button variant="subtle" size="compact-sm" onClick={reset}>
              {t("usualColumns")}
            </Button>
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
