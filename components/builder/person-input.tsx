import type { ComponentProps } from "react";
import { DirectoryPicker } from "../forms/directory-picker.tsx";
import { useDraftNames } from "./use-lookups.ts";

interface PersonProps extends Pick<ComponentProps<typeof DirectoryPicker>, "label" | "aria-label" | "error"> {
  /** An id, or "" for nobody. */
  value: string;
  onChange(value: string): void;
}

/** One person, whom a draft holds by id. */
export function PersonInput({ value, onChange, ...labels }: PersonProps) {
  const names = useDraftNames();
  return (
    <DirectoryPicker
      {...labels}
      single
      kinds={["person"]}
      tenant={names.tenant}
      value={value ? [names.of("person", value)] : []}
      onChange={(chosen) => {
        names.learn(chosen);
        onChange(chosen[0]?.id ?? "");
      }}
    />
  );
}
