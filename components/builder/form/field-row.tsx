import { ActionIcon, UnstyledButton } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconGripVertical, IconTrash } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { FormField } from "@/authoring/cards/form.ts";
import { Tag } from "../../common/tag.tsx";
import { inputs } from "../../forms/inputs/index.ts";
import { DropZone, useDragged } from "./dragging.tsx";
import classes from "./form.module.css";

interface RowProps {
  field: FormField;
  index: number;
  isLast: boolean;
  isOpen: boolean;
  isFaulty: boolean;
  onToggle(): void;
  onMove(to: number): void;
  onDelete(): void;
  /** Its settings, while it is open. */
  children: ReactNode;
}

export function FieldRow({ field, index, isLast, isOpen, isFaulty, onToggle, onMove, onDelete, children }: RowProps) {
  const t = useTranslations("builder.form");
  const { Icon } = inputs[field.type];
  const label = field.label.trim() || t("unlabelled");
  const { ref, isDragSource } = useDragged({ type: field.type, label, from: index });
  const tools = [
    { name: "up", Sign: IconArrowUp, isIdle: index === 0, act: () => onMove(index - 1) },
    { name: "down", Sign: IconArrowDown, isIdle: isLast, act: () => onMove(index + 1) },
    { name: "delete", Sign: IconTrash, isIdle: false, act: onDelete },
  ] as const;
  return (
    <li data-open={isOpen || undefined} data-dragged={isDragSource || undefined}>
      <div className={classes.row} ref={ref}>
        <span className={classes.grip}>
          <IconGripVertical size={16} />
        </span>
        <UnstyledButton className={classes.opener} aria-expanded={isOpen} onClick={onToggle}>
          <Icon size={18} stroke={1.6} />
          <span className={classes.label}>{label}</span>
          {isFaulty && <Tag tone="red">{t("unfinished")}</Tag>}
          {field.when && !isFaulty && <Tag tone="grey">{t("conditional")}</Tag>}
        </UnstyledButton>
        {/* Never `disabled`, which would drop the focus of someone who moves a field to the top. */}
        {tools.map(({ name, Sign, isIdle, act }) => (
          <ActionIcon
            key={name}
            variant="subtle"
            color="gray"
            aria-label={t(name, { field: label })}
            aria-disabled={isIdle}
            onClick={act}
          >
            <Sign size={16} />
          </ActionIcon>
        ))}
      </div>
      {children}
      <DropZone gap={index} part="upper" />
      <DropZone gap={index + 1} part="lower" />
    </li>
  );
}
