import { Select, type SelectProps } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { FoundDepartment } from "@/server/directory/department-search.ts";

type Props = Omit<SelectProps, "data"> & { departments: FoundDepartment[] };

export const pathText = ({ path }: FoundDepartment) => path.join(" / ");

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
      data={departments.map((department) => ({ value: department.id, label: pathText(department) }))}
      {...select}
    />
  );
}
