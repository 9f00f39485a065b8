import { Checkbox, NativeSelect, TagsInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { componentLimits, filterOperators, plainName, tableOperations } from "@/engine/model/component-settings.ts";
import { NumberSetting } from "../forms/number-input.tsx";
import { CodeInput, NameInput } from "./code-input.tsx";
import type { FieldsProps } from "./component-draft.ts";
import classes from "./flows.module.css";
import { PairList, RowList } from "./row-list.tsx";

type SourceProps = Pick<FieldsProps<"sql" | "table">, "value" | "errorAt" | "names"> & {
  set(changes: { dataSource?: string; maxRows?: number }): void;
};

function DataSource({ value: { dataSource = "" }, set, errorAt, names: { dataSources } }: SourceProps) {
  const t = useTranslations("flows.database");
  const known = dataSources.find((name) => name === plainName(dataSource));
  const isUnknown = dataSource !== "" && !known;
  return (
    <NativeSelect
      label={t("dataSource")}
      required
      description={dataSources.length ? undefined : t("noDataSources")}
      error={isUnknown ? t("unknownDataSource") : errorAt("dataSource")}
      data={[{ value: "", label: t("choose") }, ...dataSources, ...(isUnknown ? [dataSource] : [])]}
      value={known ?? dataSource}
      onChange={(event) => set({ dataSource: event.target.value })}
    />
  );
}

export function RowLimit({ value, set, errorAt }: Omit<SourceProps, "names">) {
  const t = useTranslations("flows.database");
  return (
    <NumberSetting
      label={t("maxRows")}
      description={t("maxRowsHelp", { most: componentLimits.rows })}
      placeholder={String(componentLimits.defaultRows)}
      decimals={0}
      error={errorAt("maxRows")}
      value={value.maxRows}
      onChange={(maxRows) => set({ maxRows })}
    />
  );
}

export function SqlFields(props: FieldsProps<"sql">) {
  const t = useTranslations("flows.database");
  return (
    <>
      <DataSource {...props} />
      <CodeInput
        label={t("statement")}
        required
        description={t("statementHelp", { braces: "${…}" })}
        placeholder="select remaining from budget where department = ${department}"
        minRows={4}
        error={props.errorAt("statement")}
        value={props.value.statement}
        onChange={(statement) => props.set({ statement })}
      />
    </>
  );
}

const takesValues = (operation: string) => operation === "insert" || operation === "update";

export function TableFields(props: FieldsProps<"table">) {
  const t = useTranslations("flows.database");
  const { value, set, errorAt } = props;
  const { operation = "select" } = value;
  const choose = (chosen: typeof operation) =>
    set({
      operation: chosen,
      // What the form no longer shows must not stay in force.
      values: takesValues(chosen) ? value.values : undefined,
      filters: chosen === "insert" ? undefined : value.filters,
      orderBy: chosen === "select" ? value.orderBy : undefined,
    });
  return (
    <>
      <DataSource {...props} />
      <div className={classes.beside}>
        <NativeSelect
          label={t("operation")}
          data={tableOperations.map((each) => ({ value: each, label: t(`operations.${each}`) }))}
          value={operation}
          onChange={(event) => choose(event.target.value as typeof operation)}
        />
        <NameInput
          label={t("table")}
          required
          error={errorAt("table")}
          value={value.table}
          onChange={(table) => set({ table, operation })}
        />
      </div>
      {takesValues(operation) && (
        <PairList
          label={t("values")}
          named={t("column")}
          add={t("addValue")}
          path="values"
          errorAt={errorAt}
          rows={value.values}
          onChange={(values) => set({ values })}
        />
      )}
      {operation !== "insert" && <Filters {...props} />}
      <TagsInput
        label={t("columns")}
        description={t(operation === "select" ? "columnsHelp" : "writtenColumnsHelp")}
        value={value.columns ?? []}
        onChange={(columns) => set({ columns })}
      />
      {operation === "select" && <Order {...props} />}
    </>
  );
}

function Filters({ value, set, errorAt }: FieldsProps<"table">) {
  const t = useTranslations("flows");
  return (
    <RowList
      label={t("database.filters")}
      add={t("database.addFilter")}
      error={errorAt("filters")}
      blank={{ column: "", operator: "=", value: "" }}
      rows={value.filters}
      onChange={(filters) => set({ filters })}
    >
      {(filter, row) => (
        <>
          <NameInput
            {...row.labelled(t("database.column"))}
            error={errorAt(`filters.${row.index}.column`)}
            value={filter.column}
            onChange={(column) => row.set({ column })}
          />
          <NativeSelect
            {...row.labelled(t("database.operator"))}
            data={filterOperators}
            value={filter.operator}
            onChange={(event) => {
              const operator = event.target.value as typeof filter.operator;
              row.set({ operator, value: operator.endsWith("null") ? "" : filter.value });
            }}
          />
          {!filter.operator.endsWith("null") && (
            <CodeInput
              {...row.labelled(t("rows.value"))}
              className={classes.wider}
              error={errorAt(`filters.${row.index}.value`)}
              value={filter.value}
              onChange={(value) => row.set({ value })}
            />
          )}
        </>
      )}
    </RowList>
  );
}

function Order({ value, set, errorAt }: FieldsProps<"table">) {
  const t = useTranslations("flows.database");
  return (
    <RowList
      label={t("orderBy")}
      add={t("addOrder")}
      error={errorAt("orderBy")}
      blank={{ column: "", descending: false }}
      rows={value.orderBy}
      onChange={(orderBy) => set({ orderBy })}
    >
      {({ column, descending = false }, row) => (
        <>
          <NameInput
            {...row.labelled(t("column"))}
            error={errorAt(`orderBy.${row.index}.column`)}
            value={column}
            onChange={(column) => row.set({ column })}
          />
          <Checkbox
            label={t("descending")}
            mt={8}
            checked={descending}
            onChange={(event) => row.set({ descending: event.target.checked })}
          />
        </>
      )}
    </RowList>
  );
}
