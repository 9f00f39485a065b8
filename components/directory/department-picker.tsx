import type { SelectProps } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { FoundDepartment } from "@/server/directory/department-search.ts";
import { DepartmentSelect, pathText } from "./department-select.tsx";

interface PickerProps extends Omit<SelectProps, "data" | "value" | "onChange"> {
  /** Left out, those of every tenant that the admin manages. */
  tenant?: string;
  value: FoundDepartment | null;
  onChange(value: FoundDepartment | null): void;
}

/** Searches on the server as one types, so a page need not load the tree. */
export function DepartmentPicker({ tenant, value, onChange, ...select }: PickerProps) {
  const t = useTranslations();
  const [isOpen, setOpen] = useState(false);
  const [text, setText] = useState("");
  const [found, setFound] = useState<{ search: string; departments: FoundDepartment[] }>();
  // The select shows its choice as the search text.
  const typed = value && text === pathText(value) ? "" : text.trim();
  const [search] = useDebouncedValue(typed, 150);

  useEffect(() => {
    if (!isOpen) return;
    let isCurrent = true;
    perform("searchDepartments", { search, tenant }).then(
      (answer) => isCurrent && setFound({ search, departments: answer.refused ? [] : answer.value }),
      () => isCurrent && setFound({ search, departments: [] }),
    );
    return () => {
      isCurrent = false;
    };
  }, [isOpen, search, tenant]);

  const isAnswered = found?.search === typed;
  const offered = isAnswered ? found.departments.map((each) => (each.id === value?.id ? value : each)) : [];
  const all = value && !offered.some(({ id }) => id === value.id) ? [...offered, value] : offered;
  return (
    <DepartmentSelect
      {...select}
      departments={all}
      value={value?.id ?? null}
      searchValue={text}
      filter={({ options }) => options.slice(0, offered.length)}
      selectFirstOptionOnChange={typed !== "" && offered.length > 0}
      nothingFoundMessage={t(isAnswered ? (typed ? "common.noMatch" : "departments.empty") : "picker.searching")}
      onSearchChange={setText}
      onDropdownOpen={() => setOpen(true)}
      onDropdownClose={() => setOpen(false)}
      onChange={(id) => onChange(all.find((department) => department.id === id) ?? null)}
    />
  );
}
