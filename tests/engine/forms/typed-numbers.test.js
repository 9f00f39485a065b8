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
  ["1,200.50", yuan, "1200.5"],
  ["CN¥10,000.00", yuan, "10000"],
  ["RMB 1,200元", { ...yuan, locale: "en" }, "1200"],
  ["1.5万", { ...yuan, locale: "en" }, "15000"],
  ["US$5", { ...euros, currency: "USD" }, "5"],
  ["-CHF\u00a05.20", { ...euros, currency: "CHF" }, "-5.2"],
  ["120 kr", { ...euros, currency: "SEK" }, "120"],
  ["₹1,20,000", { ...euros, currency: "INR" }, "120000"],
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

test.for(["1,5", "12,34", "0,500", "1.234,56", "1.000.000", "1,000 000", "1,5000", "5k", "1e3", "-", ".", "€"])(
  "%j is no amount of euros in English",
  (typed) => expect(readTyped(typed, euros)).toEqual({ unreadable: true }),
);

test.for(["$5", "5 USD", "US$5", "5元"])("%j is not taken for euros", (typed) =>
  expect(readTyped(typed, euros)).toEqual({ otherCurrency: true }),
);

test.for(["en", "zh-CN"])("an amount as a page prints it in %s is read back in either language", (printedIn) => {
  for (const currency of Intl.supportedValuesOf("currency")) {
    const printed = new Intl.NumberFormat(printedIn, { style: "currency", currency }).format(-1234567);
    for (const locale of ["en", "zh-CN"])
      expect(readTyped(printed, { locale, currency }), printed).toEqual({ digits: "-1234567" });
  }
});
