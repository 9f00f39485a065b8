import { Group, Text, Title } from "@mantine/core";
import { IconChevronLeft } from "@tabler/icons-react";
import Link from "next/link";
import { type ReactNode, useId } from "react";
import classes from "./common.module.css";

interface PageProps {
  title: string;
  subtitle?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  narrow?: boolean;
  /** For a table that can use a wide screen. */
  broad?: boolean;
  children: ReactNode;
}

export function Page({ title, subtitle, back, actions, narrow, broad, children }: PageProps) {
  return (
    <div className={classes.page} data-narrow={narrow} data-broad={broad}>
      <Group justify="space-between" align="flex-end" gap="sm">
        <div>
          {back && <BackLink {...back} />}
          <Title order={1}>{title}</Title>
          {subtitle && (
            <Text c="dimmed" mt={2}>
              {subtitle}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </div>
  );
}

export function BackLink({ href, label }: { href: string; label: string }) {
  return (
    <Link href={href} prefetch={false} className={classes.back}>
      <IconChevronLeft size={16} />
      {label}
    </Link>
  );
}

export function Card({ title, aside, children }: { title?: string; aside?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <section className={classes.card} aria-labelledby={title && id}>
      {title && (
        <Group justify="space-between" gap="xs" mb="sm" wrap="nowrap">
          <Title order={2} id={id}>
            {title}
          </Title>
          {aside}
        </Group>
      )}
      {children}
    </section>
  );
}
