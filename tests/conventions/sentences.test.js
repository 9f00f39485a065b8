import { readdirSync, readFileSync } from "node:fs";
import { createTranslator } from "next-intl";
import { expect, test } from "vitest";
import { sentenceTranslator } from "../../common/engine-sentences.ts";
import { refusalText } from "../../common/refusal-text.ts";
import { messages } from "../../messages/index.ts";
import sentences from "../../messages/zh-CN/sentences.json" with { type: "json" };

const inChinese = sentenceTranslator(sentences);

/** No page shows what only programs and the command line are told. */
const sources = ["engine", "server", "app"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((path) => path.endsWith(".ts") && !/^server\/(api|boot|backup)\/|\/generated\//.test(path))
  .map((path) => readFileSync(path, "utf8"));

const literal = /`(?:[^`\\]|\\.)*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;
const argument = /\s*(?:"[^"\n]*"|`[^`]*`|[\w.]+),/.source;

/** The texts that are written out in such calls after `skipped` arguments, with a code for each value. */
const textsIn = (call, skipped) =>
  sources
    .flatMap((source) => [...source.matchAll(new RegExp(`${call}(?:${argument}){${skipped}}\\s*(${literal})`, "g"))])
    .map(([, text]) =>
      text
        .slice(1, -1)
        .replace(/(?<!\\)\$\{(?:[^{}]|\{[^{}]*\})*\}/g, "x1")
        .replaceAll("\\$", "$"),
    );

test.each([
  ["findings", 'reader\\.(?:error|warn)\\(\\s*"(?:invalid-(?:attribute|structure|policy|expression)|ignored)",', 2],
  ["flaws", "\\bflaw\\(", 1],
  ["what is unsupported", "reader\\.unsupported\\(", 1],
  ["expressions' faults", "new ExpressionError\\(", 0],
  ["components' and scripts' failures", "new (?:ComponentFailure|ScriptError)\\(", 1],
  ["failed deliveries", "new Undeliverable\\(", 0],
  ["invalid inputs", "\\binvalid\\(", 1],
])("each sentence of %s is in messages/zh-CN/sentences.json", (_, call, skipped) => {
  const texts = textsIn(call, skipped);
  expect(texts.length).toBeGreaterThan(0);
  expect(texts.filter((text) => !inChinese(text).isWhole)).toEqual([]);
});

test("a translation uses only what its pattern finds, and holds no English sentence", () => {
  const names = (text) => [...text.matchAll(/\{\*?([a-z]+)\}/g)].map(([, name]) => name);
  const strays = Object.entries(sentences).filter(
    ([english, chinese]) =>
      names(chinese).some((name) => !names(english).includes(name)) || /[a-z]+ [a-z]+ [a-z]/i.test(chinese),
  );
  expect(strays).toEqual([]);
});

test("sentences nest, and another system's own words are left out and said to be", () => {
  expect(inChinese('"Pay" (pay) failed: ${a +} cannot be evaluated: a value or name is expected before "}".')).toEqual({
    text: "执行失败：表达式 ${a +} 无法计算：“}”之前缺少值或名称。",
    isWhole: true,
  });
  expect(inChinese('"Pay" (pay) failed: deadlock was detected (40P01).')).toEqual({
    text: "执行失败：…。",
    isWhole: false,
  });
  expect(inChinese("The ledger is closed: try again later").isWhole).toBe(false);
});

test("no Chinese message quotes the engine's English one", () => {
  expect(JSON.stringify(messages["zh-CN"]).match(/"[^"]*\{message\}[^"]*"/g)).toBeNull();
});

test("a refusal whose sentence is unknown says what its code means, also without the details that others have", () => {
  const t = createTranslator({ locale: "zh-CN", messages: messages["zh-CN"] });
  const said = (code, message, details = {}) => refusalText(t, inChinese, { code, message, details }).text;
  expect(said("forbidden", "Only the requester can do this.")).toBe("只有申请人才能执行此操作。");
  expect(said("forbidden", "Only the moon can do this.")).toBe("你没有权限执行此操作。");
  expect(said("invalid-input", "until: the last day has passed.")).toBe("结束日期不能早于今天。");
  expect(said("too-large", "What was sent is too large.")).toBe("内容过大，超出了上限。");
});
