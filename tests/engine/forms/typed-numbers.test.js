import { expect, test } from "vitest";
import { readTyped } from "../../../engine/forms/typed-number.ts";

const euros = { locale: "en", currency: "EUR", decimals: 2 };
const yuan = { locale: "zh-CN", currency: "CNY", decimals: 2 };
const whole = { locale: "en", decimals: 0 };
const any = { locale: "en" };

test.for([
  ["5,000", euros, "5000"],
  [" 1,234,567.50 ", euros, "1234567.5"],
  ["5\u202f000", euros, "5000"],
  ["5'000.25", euros, "5000.25"],
  ["€5,000", euros, "5000"],
  ["-€12", euros, "-12"],
  ["12 eur", euros, "12"],
  ["５，０００。５０", yuan, "5000.5"],
  ["￥1.5万", yuan, "15000"],
  ["1,5000元", yuan, "15000"],
  ["1.234万", yuan, "12340"],
  [".5", any, "0.5"],
  ["0.500", any, "0.5"],
  ["1.234", any, "1.234"],
  ["3.0", whole, "3"],
  ["5.000", { locale: "en", currency: "KWD", decimals: 3 }, "5"],
  ["12,345,678,901,234,567.89", euros, "12345678901234567.89"],
])("%j in %j is read as %s", ([typed, typing, digits]) => {
  expect(readTyped(typed, typing)).toEqual({ digits });
});

test.for([
  ["5.000", euros, ["5", "5000"]],
  ["1.234", euros, ["1.234", "1234"]],
  ["1.000", whole, ["1", "1000"]],
  ["-12.500", any, ["-12.5", "-12500"]],
])("%j in %j could be either of %j", ([typed, typing, either]) => {
  expect(readTyped(typed, typing)).toEqual({ either });
});

test.for([
  "1,5",
  "12,34",
  "0,500",
  "1.234,56",
  "1.000.000",
  "1,000 000",
  "1,5000",
  "1.5万",
  "$5",
  "5k",
  "1e3",
  "-",
  ".",
  "€",
])("%j is no amount of euros in English", (typed) => expect(readTyped(typed, euros)).toEqual({ unreadable: true }));
