import { NativeSelect } from "@mantine/core";
import { useTranslations } from "next-intl";
import { startTransition, useOptimistic } from "react";
import { useQuery } from "../common/use-query.ts";

interface FilterProps {
  /** Its name in the address. */
  name: string;
  label: string;
  /** The option for no filter. Without one, `value` is what is shown while the address has none. */
  any?: string;
  value?: string;
  options: { value: string; label: string }[];
  /** Other filters, which mean nothing once this one changes. */
  clears?: string[];
  showsLabel?: boolean;
}

export function FilterSelect({ name, label, any, value, options, clears = [], showsLabel }: FilterProps) {
  const query = useQuery();
  const cleared = Object.fromEntries(clears.map((each) => [each, null]));
  const [shown, show] = useOptimistic(value ?? query.get(name) ?? "");
  const choose = (chosen: string) =>
    startTransition(() => {
      show(chosen);
      query.filter({ ...cleared, [name]: chosen });
    });
  return (
    <NativeSelect
      {...(showsLabel ? { label } : { "aria-label": label })}
      flex="1 1 8.75rem"
      maw={240}
      value={shown}
      data={any ? [{ value: "", label: any }, ...options] : options}
      onChange={(event) => choose(event.target.value)}
    />
  );
}

export type ProcessName = { id: string; name: string };

export function ProcessFilter({ processes, ...props }: Partial<FilterProps> & { processes: ProcessName[] }) {
  const t = useTranslations("requests");
  const options = processes.map(({ id, name }) => ({ value: id, label: name }));
  return <FilterSelect name="process" label={t("process")} any={t("any.process")} options={options} {...props} />;
}
