import { Autocomplete, Input, Stack, TextInput } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import { useEffect, useId, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import {
  type Category,
  categoryName,
  type ProcessIcon as IconName,
  processIcons,
  usualCategories,
} from "@/common/catalogue.ts";
import classes from "./catalogue.module.css";
import { ProcessIcon } from "./process-icon.tsx";

export interface Look {
  category: Category;
  icon: IconName;
}

/** A process's category and icon. A category that is picked brings its name in both languages. */
export function LookFields({ value, onChange }: { value: Look; onChange(changes: Partial<Look>): void }) {
  const t = useTranslations("catalogue");
  const group = useId();
  const [own, other] = useLocale() === "en" ? (["en", "zh-CN"] as const) : (["zh-CN", "en"] as const);
  const [inUse, setInUse] = useState<Category[]>([]);
  useEffect(() => {
    // They are only suggestions, so without them a name can still be typed.
    perform("catalogueCategories", undefined).then(
      (answer) => setInUse(answer.refused ? [] : answer.value),
      () => undefined,
    );
  }, []);
  const known = new Map([...Object.values(usualCategories), ...inUse].map((each) => [categoryName(each, own), each]));
  const name = categoryName(value.category, own);
  const isNew = name.trim() !== "" && !known.get(name)?.[other];
  const rename = (typed: string) => {
    const kept = isNew && value.category[own] && value.category[other];
    onChange({ category: typed.trim() ? (known.get(typed) ?? { [own]: typed, ...(kept && { [other]: kept }) }) : {} });
  };
  return (
    <Stack gap="sm">
      <Autocomplete
        label={t("category")}
        description={t("categoryHelp")}
        maxLength={50}
        data={[...known.keys()]}
        filter={known.has(name) ? ({ options }) => options : undefined}
        value={name}
        onChange={rename}
      />
      {isNew && (
        <TextInput
          label={t("categoryInOtherLanguage")}
          maxLength={50}
          value={value.category[other] ?? ""}
          onChange={({ target }) =>
            onChange({ category: { [own]: name, ...(target.value.trim() && { [other]: target.value }) } })
          }
        />
      )}
      <Input.Wrapper label={t("icon")} labelElement="div" labelProps={{ id: group }}>
        <div role="radiogroup" aria-labelledby={group} className={classes.icons}>
          {processIcons.map((icon) => (
            <label key={icon} title={t(`icons.${icon}`)}>
              <input
                type="radio"
                name={group}
                aria-label={t(`icons.${icon}`)}
                checked={icon === value.icon}
                onChange={() => onChange({ icon })}
              />
              <ProcessIcon icon={icon} size={32} />
            </label>
          ))}
        </div>
      </Input.Wrapper>
    </Stack>
  );
}
