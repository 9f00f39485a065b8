import { TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";

/** For admins who have no tenant themselves. */
export function TenantInput({
  value,
  onChange,
  error,
  help,
}: {
  value: string;
  onChange(tenant: string): void;
  error?: string;
  help?: string;
}) {
  const t = useTranslations("common");
  return (
    <TextInput
      label={t("tenant")}
      description={help ?? t("tenantHelp")}
      value={value}
      error={error}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
