import { Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./common.module.css";

interface EmptyProps {
  icon: ReactNode;
  title: string;
  text?: string;
  /** Whether it is all that the page holds. */
  isPage?: boolean;
  children?: ReactNode;
}

export function Empty({ icon, title, text, isPage, children }: EmptyProps) {
  return (
    <div className={classes.empty}>
      <span className={classes.emptyIcon}>{icon}</span>
      <Title order={isPage ? 1 : 2} fz={15}>
        {title}
      </Title>
      {text && (
        <Text c="dimmed" maw={380} mb={8}>
          {text}
        </Text>
      )}
      {children}
    </div>
  );
}
