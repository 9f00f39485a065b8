import { Text, UnstyledButton } from "@mantine/core";
import { useTranslations } from "next-intl";
import { formTypes } from "@/engine/forms/declaration.ts";
import type { DeclaredType } from "@/engine/forms/types/index.ts";
import { inputs } from "../../forms/inputs/index.ts";
import { useDragged } from "./dragging.tsx";
import classes from "./form.module.css";

interface PaletteProps {
  canAdd(type: DeclaredType): boolean;
  onAdd(type: DeclaredType): void;
}

/** The types of field, to drag into the list or to press. */
export function Palette(props: PaletteProps) {
  const t = useTranslations("builder.form");
  return (
    <fieldset className={classes.palette} aria-label={t("palette")}>
      <Text c="dimmed" fz={13}>
        {t("paletteHelp")}
      </Text>
      {formTypes.map((type) => (
        <Swatch key={type} type={type} {...props} />
      ))}
    </fieldset>
  );
}

function Swatch({ type, canAdd, onAdd }: PaletteProps & { type: DeclaredType }) {
  const t = useTranslations("builder.form");
  const { Icon } = inputs[type];
  const label = t(`types.${type}`);
  const { ref } = useDragged({ type, label }, !canAdd(type));
  return (
    <UnstyledButton
      ref={ref}
      className={classes.swatch}
      aria-label={t("addType", { type: label })}
      // Not `disabled`: a press says what it lacks.
      data-idle={!canAdd(type) || undefined}
      onClick={() => onAdd(type)}
    >
      <Icon size={18} stroke={1.6} />
      {label}
    </UnstyledButton>
  );
}
