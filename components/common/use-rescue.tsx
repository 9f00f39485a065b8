import { Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useTranslations } from "next-intl";
import { useEffectEvent, useLayoutEffect } from "react";
import { isDiscardAgreed } from "./unsaved.tsx";

/**
 * A live update can take a dialog off the page with what it is about, and so can a sign-in that has ended. Nobody can be
 * asked then, so what was typed stays on the screen until it is dismissed.
 */
export function useRescue(unsentTexts: () => string[]): void {
  const t = useTranslations();
  const rescue = useEffectEvent(() => {
    const texts = isDiscardAgreed() ? [] : unsentTexts();
    if (!texts.length) return;
    notifications.show({
      title: t("unsaved.rescued"),
      message: (
        <Text mah={240} style={{ whiteSpace: "pre-wrap", overflowY: "auto", userSelect: "all" }}>
          {texts.join("\n")}
        </Text>
      ),
      color: "yellow",
      withBorder: true,
      autoClose: false,
      closeButtonProps: { "aria-label": t("common.close") },
    });
  });
  // While its inputs are still in the document.
  useLayoutEffect(() => () => rescue(), []);
}
