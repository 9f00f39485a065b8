"use client";

import { TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { createContext, type ReactNode, useContext } from "react";

const HasTenants = createContext(false);

/** Says to every page whether the viewer has more than one company to choose from. */
export function TenantsProvider({ hasTenants, children }: { hasTenants: boolean; children: ReactNode }) {
  return <HasTenants value={hasTenants}>{children}</HasTenants>;
}

export const useHasTenants = () => useContext(HasTenants);

interface TenantProps {
  value: string;
  onChange(tenant: string): void;
  error?: string;
  help?: string;
  /** Where a second company can be begun. It is then behind "More" while there is only one. */
  canBeFirst?: boolean;
}

/** For admins who have no tenant themselves. An installation with one company does not see it. */
export function TenantInput({ value, onChange, error, help, canBeFirst }: TenantProps) {
  const t = useTranslations();
  const input = (
    <TextInput
      label={t("common.tenant")}
      description={help ?? t("common.tenantHelp")}
      value={value}
      error={error}
      onChange={(event) => onChange(event.target.value)}
    />
  );
  if (useHasTenants()) return input;
  if (!canBeFirst) return null;
  return (
    <details>
      <summary style={{ color: "var(--quiet)", cursor: "pointer" }}>{t("people.more")}</summary>
      {input}
    </details>
  );
}
