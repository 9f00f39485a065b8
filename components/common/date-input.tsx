import { ActionIcon, Center, Loader, Popover, TextInput, type TextInputProps } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { IconCalendar } from "@tabler/icons-react";
import { useFormatter, useTranslations } from "next-intl";
import { type KeyboardEvent, lazy, type Ref, Suspense, useImperativeHandle, useRef, useState } from "react";
import { Day, dayNamed } from "@/engine/base/day.ts";
import { readTypedDate } from "@/engine/forms/typed-date.ts";

const Calendar = lazy(() => import("./calendar.tsx"));

export interface DateInputProps extends Omit<TextInputProps, "value" | "onChange" | "min" | "max" | "ref"> {
  /**
   * Like 2026-01-05, or nothing. What was not understood ends in `?`, so that no later reader can take it for a date,
   * and a draft still keeps it.
   */
  value: string;
  onChange(value: string): void;
  /** The first and last days that the calendar offers. */
  min?: string;
  max?: string;
  /** For one end of a range: both ends, which the calendar marks. */
  range?: [string, string];
  /** After a day was picked from the calendar. */
  onPicked?(day: string): void;
  ref?: Ref<{ open(): void }>;
}

const dayIn = (text: string | undefined) => dayNamed(text)?.text ?? null;

function valueFor(text: string): string {
  if (!text.trim()) return "";
  const read = readTypedDate(text);
  return "day" in read ? read.day : `${text}?`;
}

/** One day, typed in any usual way or picked from a calendar. */
export function DateInput({ value, onChange, min, max, range, onPicked, ref, error, ...input }: DateInputProps) {
  const t = useTranslations("dates");
  const control = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const [isFocused, setFocused] = useState(false);
  const [opened, setOpened] = useState<"by-pointer" | "by-key">();
  // On a phone the keyboard would cover the calendar.
  const isTouch = useMediaQuery("(pointer: coarse)");
  const text = typed !== undefined && valueFor(typed) === value ? typed : value.replace(/\?$/, "");
  const doubt = useDoubt(value.endsWith("?") ? text : "");
  const open = () => {
    control.current?.focus();
    setOpened("by-pointer");
  };
  const close = () => {
    control.current?.focus();
    setOpened(undefined);
  };
  useImperativeHandle(ref, () => ({ open }));
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape" || event.key === "Tab") setOpened(undefined);
    if (event.key !== "ArrowDown" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    setOpened("by-key");
  };
  const [first, last] = range ?? [value, value];
  return (
    <Popover
      opened={Boolean(opened)}
      onDismiss={() => setOpened(undefined)}
      position="bottom-start"
      shadow="md"
      withRoles={false}
    >
      <TextInput
        placeholder={t("placeholder")}
        autoComplete="off"
        maxLength={60}
        inputMode={isTouch ? "none" : undefined}
        {...input}
        ref={control}
        value={text}
        // Half of a date is no mistake yet.
        error={doubt && (!isFocused || error) ? doubt : error}
        // Escape then closes the calendar, and not the dialog around it.
        data-mantine-stop-propagation={Boolean(opened) || undefined}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange(valueFor(target.value));
        }}
        onClick={open}
        onKeyDown={onKeyDown}
        onFocus={() => setFocused(true)}
        onBlur={(event) => {
          setFocused(false);
          setTyped(undefined);
          if (opened === "by-pointer" && !event.relatedTarget?.closest("[data-calendar]")) setOpened(undefined);
          input.onBlur?.(event);
        }}
        rightSection={
          <ActionIcon
            variant="subtle"
            color="gray"
            // The keyboard has the down arrow.
            tabIndex={-1}
            aria-label={t("calendar")}
            disabled={input.disabled}
            onMouseDown={(event) => event.preventDefault()}
            onClick={opened ? close : open}
          >
            <IconCalendar size={16} />
          </ActionIcon>
        }
        inputContainer={(children) => (
          <Popover.Target>
            <div>{children}</div>
          </Popover.Target>
        )}
      />
      <Popover.Dropdown
        p="xs"
        role="group"
        aria-label={t("calendar")}
        data-calendar
        onMouseDown={(event) => event.preventDefault()}
        onKeyDown={(event) => event.key === "Escape" && control.current?.focus()}
      >
        <Suspense
          fallback={
            <Center w={260} h={260}>
              <Loader size="sm" />
            </Center>
          }
        >
          <Calendar
            around={dayIn(value) ?? dayIn(first) ?? dayIn(last) ?? undefined}
            chosen={[dayIn(first), dayIn(last)]}
            min={min}
            max={max}
            takesFocus={opened === "by-key"}
            onPick={(day) => {
              onChange(day);
              close();
              onPicked?.(day);
            }}
          />
        </Suspense>
      </Popover.Dropdown>
    </Popover>
  );
}

/** Why a text is no date. */
function useDoubt(text: string): string | undefined {
  const t = useTranslations("dates");
  const format = useFormatter();
  const read = text ? readTypedDate(text) : undefined;
  if (!read || "day" in read) return undefined;
  if ("mistake" in read) return t(read.mistake);
  const worded = (day: string) => format.dateTime(new Day(day), { dateStyle: "long", timeZone: "UTC" });
  const [one, other] = read.either;
  return t("either", { one: worded(one), other: worded(other), oneTyped: one, otherTyped: other });
}
