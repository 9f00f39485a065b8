import { Text, TextInput, type TextInputProps } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import { decimalsOf } from "@/engine/forms/numbers.ts";
import { readTyped, type TypedNumber, type Typing } from "@/engine/forms/typed-number.ts";
import { useValueText } from "../request/values.tsx";

interface NumberTextProps extends Omit<TextInputProps, "value" | "onChange">, Omit<Typing, "locale"> {
  /**
   * Digits and a point, or nothing. What was not understood ends in `?`, so that no later reader can take it for a
   * number, and a draft still keeps it.
   */
  value: string;
  onChange(value: string): void;
  /** For an input inside a sentence, which has no room for a line under it. */
  isInline?: boolean;
}

/** Reads a number in the reader's language, exactly, and says what it understood. */
export function NumberText({ value, onChange, currency, decimals, isInline, error, ...input }: NumberTextProps) {
  const t = useTranslations("numbers");
  const textOf = useValueText();
  const typing = { locale: useLocale(), currency, decimals: decimals ?? (currency ? decimalsOf(currency) : undefined) };
  const [typed, setTyped] = useState<string>();
  const [isFocused, setFocused] = useState(false);
  const valueFor = (text: string) => {
    if (!text.trim()) return "";
    const read = readTyped(text, typing);
    return "digits" in read ? read.digits : `${text}?`;
  };
  const isOwn = typed !== undefined && valueFor(typed) === value;
  // A stored 1200.5 has lost the zero that an amount is written with.
  const padded = (fraction: string) => fraction.padEnd(1 + (currency ? decimalsOf(currency) : 0), "0");
  const text = isOwn ? typed : value.replace(/\.\d+$/, padded).replace(/\?$/, "");
  const read = text.trim() && (isOwn || value.endsWith("?")) ? readTyped(text, typing) : undefined;

  const worded = (digits: string, currency?: string) => textOf({ kind: "number", digits, money: false, currency });
  const understood = read && "digits" in read && worded(read.digits, currency);
  const doubtAbout = (read: TypedNumber) => {
    if ("either" in read) return t("either", { small: read.either[0], large: worded(read.either[1]) });
    if ("otherCurrency" in read) return t("otherCurrency", { currency: currency ?? "" });
    return "unreadable" in read && t(decimals === 0 ? "unreadableWhole" : "unreadable");
  };
  const doubt = read && doubtAbout(read);
  // Half of a number is no mistake yet.
  const isMistake = doubt && (!isFocused || error);
  const note = doubt
    ? !isMistake && doubt
    : understood && understood !== text && t("understood", { number: understood });
  return (
    <TextInput
      inputMode={decimals === 0 ? "numeric" : "decimal"}
      maxLength={100}
      {...input}
      value={text}
      error={isMistake ? isInline || doubt : error}
      title={isInline && doubt ? doubt : undefined}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(valueFor(target.value));
      }}
      inputContainer={(control) => (
        <>
          {control}
          <Text component="div" c="dimmed" fz={12} mt={note && !isInline ? 4 : 0} aria-live="polite">
            {!isInline && note}
          </Text>
        </>
      )}
    />
  );
}

type NumberProps = Omit<NumberTextProps, "value" | "onChange"> & {
  /** NaN while the text is not understood. */
  value: number | undefined;
  onChange(value: number | undefined): void;
};

/** For a setting that is kept as a JSON number. */
export function NumberSetting({ value, onChange, ...input }: NumberProps) {
  const [text, setText] = useState("");
  const numberIn = (digits: string) => (digits ? Number(digits) : undefined);
  const isEmpty = !Number.isFinite(value);
  const isOwn = numberIn(text) === value || (isEmpty && !Number.isFinite(numberIn(text)));
  return (
    <NumberText
      {...input}
      value={isOwn ? text : isEmpty ? "" : String(value)}
      onChange={(digits) => {
        setText(digits);
        onChange(numberIn(digits));
      }}
    />
  );
}
