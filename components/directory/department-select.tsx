import { Select, type SelectProps } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { DepartmentView } from "@/server/directory/departments.ts";

type Props = Omit<SelectProps, "data"> & { departments: DepartmentView[] };

/** The list shows whole paths, and can be searched by any part of one. */
export function DepartmentSelect({ departments, ...select }: Props) {
  const t = useTranslations();
  return (
    <Select
      searchable
      clearable
      selectFirstOptionOnChange
      limit={100}
      clearButtonProps={{ "aria-label": t("departments.clear") }}
      nothingFoundMessage={t(departments.length ? "common.noMatch" : "departments.empty")}
      data={departments.map(({ id, path }) => ({ value: id, label: path.join(" / ") }))}
      {...select}
    />
  );
}
