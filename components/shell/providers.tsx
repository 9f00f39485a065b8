"use client";

import { createTheme, MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { useRouter } from "next/navigation";
import { useTimeZone, useTranslations } from "next-intl";
import { type ReactNode, useEffect, useMemo } from "react";
import { DiscardQuestion } from "../common/unsaved.tsx";
import { setCookie } from "./cookie.ts";

const fontFamily = `"Inter Variable", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif`;

const theme = createTheme({
  fontFamily,
  headings: {
    fontFamily,
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.25rem" }, h2: { fontSize: "0.9375rem" }, h3: { fontSize: "0.875rem" } },
  },
  fontSizes: { xs: "0.75rem", sm: "0.875rem", md: "0.875rem" },
  primaryColor: "brand",
  primaryShade: 6,
  defaultRadius: 6,
  cursorType: "pointer",
  respectReducedMotion: true,
  colors: {
    brand: [
      "#eef3ff",
      "#dbe4fd",
      "#b5c8fa",
      "#8caaf6",
      "#6a8ff2",
      "#4a77ee",
      "#2b5ce6",
      "#2450c8",
      "#1d43a8",
      "#17368a",
    ],
    dark: [
      "#e6e8eb",
      "#c5c9d0",
      "#a3a9b3",
      "#767d88",
      "#41464f",
      "#33373e",
      "#272b31",
      "#1f2227",
      "#191c20",
      "#15171b",
    ],
  },
  components: {
    InputWrapper: {
      defaultProps: { inputWrapperOrder: ["label", "input", "description", "error"] },
      styles: { label: { fontWeight: 500, marginBottom: 3 } },
    },
    Button: { styles: { root: { fontWeight: 500 } } },
    // The placeholder is no menu item, so screen readers would meet something that a menu may not hold.
    Menu: { defaultProps: { withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { overlayProps: { backgroundOpacity: 0.35 } } },
  },
});

export function Providers({ children }: { children: ReactNode }) {
  const router = useRouter();
  const shownZone = useTimeZone();
  const showPassword = useTranslations("common")("showPassword");
  // The one label of Mantine's own that these pages would show.
  const worded = useMemo(() => {
    const PasswordInput = { defaultProps: { visibilityToggleButtonProps: { "aria-label": showPassword } } };
    return { ...theme, components: { ...theme.components, PasswordInput } };
  }, [showPassword]);
  useEffect(() => {
    const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
    if (timeZone === shownZone) return;
    setCookie("zone", timeZone);
    router.refresh();
  }, [router, shownZone]);

  return (
    <MantineProvider theme={worded} defaultColorScheme="auto">
      <Notifications position="top-center" autoClose={3000} />
      {children}
      <DiscardQuestion />
    </MantineProvider>
  );
}
