import { useTranslations } from "next-intl";

/** Says what a draft began as. */
export function useOrigin() {
  const t = useTranslations("design");
  return ({ baseVersion, restoredVersion }: Record<"baseVersion" | "restoredVersion", number | null>) => {
    if (restoredVersion) return t("restores", { version: restoredVersion });
    return baseVersion ? t("from", { version: baseVersion }) : t("isNew");
  };
}
