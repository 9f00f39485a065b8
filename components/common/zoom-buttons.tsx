import { ActionIcon } from "@mantine/core";
import { IconFocusCentered, IconMinus, IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";

interface ZoomProps {
  className?: string;
  onZoom(factor: number): void;
  onFit(): void;
  /** Goes between the two that zoom. */
  children?: ReactNode;
}

export function ZoomButtons({ className, onZoom, onFit, children }: ZoomProps) {
  const t = useTranslations("diagram");
  const button = (name: "zoomOut" | "zoomIn" | "fit", Icon: typeof IconPlus, onClick: () => void) => (
    <ActionIcon variant="default" aria-label={t(name)} title={t(name)} onClick={onClick}>
      <Icon size={15} />
    </ActionIcon>
  );
  return (
    <ActionIcon.Group className={className}>
      {button("zoomOut", IconMinus, () => onZoom(0.8))}
      {children}
      {button("zoomIn", IconPlus, () => onZoom(1.25))}
      {button("fit", IconFocusCentered, onFit)}
    </ActionIcon.Group>
  );
}
