import { createTranslator } from "next-intl";
import { expect, test } from "vitest";
import { refusalKinds } from "../../engine/base/refusal.ts";
import { messages } from "../../messages/index.ts";

const keysOf = (tree) =>
  Object.entries(tree).flatMap(([key, value]) =>
    typeof value === "string" ? key : keysOf(value).map((rest) => `${key}.${rest}`),
  );

test("both languages have the same messages, and one for every refusal", () => {
  expect(keysOf(messages["zh-CN"])).toEqual(keysOf(messages.en));
  expect(Object.keys(messages.en.refusals)).toEqual(expect.arrayContaining(Object.keys(refusalKinds)));
});

test("a Chinese message asks for no value that the English one lacks, which its caller would not give", () => {
  const textAt = (locale, key) => key.split(".").reduce((tree, part) => tree[part], messages[locale]);
  // Where English shows the server's own sentence, Chinese is given its details.
  const worded = keysOf(messages.en).filter((key) => !textAt("en", key).includes("{message}"));
  const unknown = worded.flatMap((key) =>
    [...textAt("zh-CN", key).matchAll(/\{([a-z]\w*)[,}]/g)]
      .filter(([, name]) => !textAt("en", key).includes(`{${name}`))
      .map(([, name]) => `${key} ${name}`),
  );
  expect(unknown).toEqual([]);
});

test("Chinese has one word for each thing, as docs/languages.md lists them", () => {
  expect(JSON.stringify(messages["zh-CN"]).match(/.{0,12}(步骤|转办|会签规则|发起人|副手|「).{0,12}/g)).toBeNull();
});

test.each(Object.keys(messages))("every message in %s is well-formed", (locale) => {
  const malformed = [];
  const onError = (error) => error.code === "INVALID_MESSAGE" && malformed.push(error.message);
  const t = createTranslator({ locale, messages: messages[locale], onError });
  for (const key of keysOf(messages[locale])) t.rich(key, {});
  expect(malformed).toEqual([]);
});
