import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkScript, runScript } from "../../../engine/connectors/sandbox/run-script.ts";
import { Decimal } from "../../../engine/index.ts";

const run = (source, variables = {}, more = {}) => runScript({ source, variables, ...more });
const resultOf = async (...call) => (await run(...call)).result;

describe("variables", () => {
  test("a script reads them by name or from execution, and assigning to a name keeps nothing", async () => {
    const source = `
      var total = price * execution.getVariable("count");
      price = 0;
      execution.setVariable("total", total);
      execution.setVariableLocal("size", people.size());
      execution.removeVariable("count");
      [size, execution.hasVariable("count"), execution.getVariable("unset"), execution.getProcessInstanceId()]`;
    const variables = { price: 4, count: 3n, people: ["ana", "ben"] };
    const { writes, result } = await run(source, variables, { execution: { processInstanceId: "r1" } });
    expect(result).toEqual([2, false, null, "r1"]);
    expect(writes).toEqual([
      { name: "total", value: 12, scope: "nearest" },
      { name: "size", value: 2, scope: "local" },
      { name: "count", scope: "nearest" },
    ]);
  });

  test("whatever passes through is undamaged", async () => {
    const value = {
      amount: new Decimal("12345678901234567890.123456789"),
      ids: [9007199254740993n, -(2n ** 63n)],
      at: new Date("2030-01-31T09:00:00.123Z"),
      text: `"';\\\n会签😀`,
      lookalike: { long: "1", decimal: "2", map: [] },
      ...JSON.parse('{"__proto__": {"own": true}}'),
    };
    expect(await resultOf("value", { value })).toEqual(value);
  });

  test("decimal arithmetic agrees with the engine's", async () => {
    const decimal = fc
      .tuple(fc.bigInt(-(10n ** 25n), 10n ** 25n), fc.nat(12))
      .map(([units, scale]) => new Decimal(`${units || 1n}e-${scale}`));
    const pairs = fc.sample(fc.tuple(decimal, decimal), { seed: 7, numRuns: 200 });
    const source = "pairs.map(([a, b]) => [a.add(b), a.subtract(b), a.multiply(b), a.divide(b, 4), a.compareTo(b)])";
    const expected = pairs.map(([a, b]) => [a.add(b), a.sub(b), a.mul(b), a.div(b).toDP(4), a.cmp(b)]);
    expect((await resultOf(source, { pairs })).map(String)).toEqual(expected.map(String));
  });

  test("a decimal acts as a number, but never drops digits into a text", async () => {
    const variables = { small: new Decimal("19.99"), large: new Decimal("1234567890123456789.01") };
    expect(await resultOf("[small > 19, 'EUR ' + small, `${large}`, small.toFixed(1)]", variables)).toEqual([
      true,
      "EUR 19.99",
      "1234567890123456789.01",
      "20.0",
    ]);
    await expect(run("'EUR ' + large", variables)).rejects.toThrow("too many digits");
  });

  test("an amount of zero is false wherever it comes from, and is still an amount", async () => {
    const variables = { zero: new Decimal("0.00"), five: new Decimal(5), lines: [{ amount: new Decimal(0) }] };
    const truths = "[zero, lines[0].amount, five.subtract(5), new Decimal(0), five, 1 / zero > 0].map(Boolean)";
    expect(await resultOf(truths, variables)).toEqual([false, false, false, false, true, true]);
    expect(await resultOf("[zero, 0, zero.add('0.1'), zero.toFixed(2), 'new Decimal(0)']", variables)).toEqual([
      ...[new Decimal(0), 0, new Decimal("0.1"), "0.00", "new Decimal(0)"],
    ]);
  });

  test("a script runs whatever its comments hold", async () => {
    expect(await resultOf(`// don't ${"\\".repeat(80)}\n!new Decimal(0)`)).toBe(true);
  });

  test("equal amounts are equal", async () => {
    const variables = { asked: new Decimal("3"), half: new Decimal("1.5"), limit: new Decimal("3.00") };
    const source = "[asked === limit, half.add(half) == asked, [limit].includes(asked), half == asked]";
    expect(await resultOf(source, variables)).toEqual([true, true, true, false]);
  });

  test("async is a name like any other where it is no keyword", async () => {
    expect(await resultOf("const o = { async: 'async x' }; o.async // async function")).toBe("async x");
  });

  test("a variable hides start, but not execution or the language's own names", async () => {
    const source = "execution.start('next'); [start, typeof JSON.parse, execution.getVariable('execution')]";
    const { result, starts } = await run(source, { start: "Monday", JSON: 1, execution: 2 });
    expect(result).toEqual(["Monday", "function", 2]);
    expect(starts).toHaveLength(1);
  });
});

test("a script may return its value", async () => {
  expect(await resultOf("if (days > 3) return 'long';\nreturn 'short' // done", { days: 5 })).toBe("long");
});

test("a BpmnError comes back with what was set before it", async () => {
  const source = `execution.setVariable("seen", true);
    throw new org.camunda.bpm.engine.delegate.BpmnError("over-budget", "Too much")`;
  expect(await run(source)).toMatchObject({
    thrown: { code: "over-budget", message: "Too much" },
    writes: [{ name: "seen", value: true }],
  });
});

test("start takes the variables as they are at that line, or those that it is given", async () => {
  const source = `execution.setVariable("step", 1); start("first", execution);
    execution.setVariable("step", 2); start("second", { only: step })`;
  expect((await run(source, { who: "ana" })).starts).toEqual([
    { flow: "first", variables: { who: "ana", step: 1 } },
    { flow: "second", variables: { only: 2 } },
  ]);
});

test.each([
  ["let a = 1;\nlet b = ;", "syntax", 2, "unexpected token"],
  ["\n\nmissing + 1", "exception", 3, "'missing' is not defined"],
  ["if (true)\n  throw new Error('No budget');\nreturn 1", "exception", 2, "line 2: No budget"],
  ["throw 'plain'", "exception", undefined, "plain"],
  [
    "\nexecution.setVariable('share', 1 / 0)",
    "exception",
    2,
    'the variable "share" cannot be stored: it holds Infinity',
  ],
  ["const a = []; a.push(a); execution.setVariable('a', a)", "exception", 1, "it holds itself"],
  ["(async () => { await 1; execution.setVariable('a', 1) })()", "syntax", undefined, "cannot use async"],
  ["[1].forEach(async (n) => missing); 'done'", "syntax", undefined, "cannot use async"],
  ["Promise.resolve().then(() => execution.setVariable('a', 1)); 1", "exception", undefined, "cannot use async"],
  ["execution.setVariable('a', new Error('lost'))", "exception", 1, "a value of the type Error"],
  ["execution.businessKey = 'K-1'", "exception", 1, "execution.businessKey cannot be set"],
  ["new Decimal('1.25').setScale(1, 1)", "exception", 1, "only rounds half up"],
  ["execution.setVariable('a', '\\0')", "output", undefined, "a character that cannot be stored"],
  ["Object.prototype.toJSON = () => 1; 2", "output", undefined, "changed the built-ins"],
  ["for (;;) start('again')", "exception", 1, "at most 100 flows"],
])("the failure of %j names its line and cause", async (source, kind, line, cause) => {
  await expect(run(source)).rejects.toMatchObject({ kind, line, message: expect.stringContaining(cause) });
});

test("a check compiles a script and runs none of it", async () => {
  await checkScript("for (;;) {}");
  await expect(checkScript("def total = 1")).rejects.toMatchObject({ kind: "syntax", line: 1 });
});

test("a script reaches nothing of the host, or of the script before it", async () => {
  await run("globalThis.left = 1; Array.prototype.left = 1");
  const names = ["process", "require", "fetch", "setTimeout", "std", "os", "left", "[].left"];
  const source = `[${names.map((name) => `typeof ${name}`)}, execution.getVariable.constructor("return typeof process")()]`;
  expect(new Set(await resultOf(source))).toEqual(new Set(["undefined"]));
});

describe("limits", () => {
  test.each([
    ["an endless loop", "for (;;) try { for (;;); } catch {}", "timeout", 50],
    ["a slow built-in", "const a = 'a'.repeat(4e6); for (;;) a.indexOf('a'.repeat(2e6) + 'b')", "timeout", 50],
    ["many large values", "const all = []; for (;;) all.push(new Uint8Array(1e6))", "memory"],
    ["many small values", "let all = null; for (;;) all = { all }", "memory"],
    ["endless recursion", "const again = () => again() + 1; again()", "stack"],
    ["recursion in a built-in", "JSON.parse('['.repeat(1e6))", "stack"],
    ["a long answer", "'a'.repeat(1e6)", "output"],
    ["a long source", " ".repeat(100_001), "input"],
  ])("%s ends at its limit, and the next script runs", async (_, source, kind, timeoutMs = 60_000) => {
    await expect(run(source, {}, { timeoutMs })).rejects.toMatchObject({ kind });
    expect(await resultOf("1 + 1")).toBe(2);
  });

  test("other work goes on beside an endless script, and an abort ends it running or queued", async () => {
    const stop = new AbortController();
    const endless = () => run("for (;;);", {}, { timeoutMs: 600_000, signal: stop.signal }).catch((error) => error);
    const first = endless();
    expect(await resultOf("'answered'")).toBe("answered");
    const all = [first, ...Array.from({ length: 5 }, endless)];
    const queued = resultOf("'in its turn'");
    stop.abort("enough");
    expect(await Promise.all(all)).toEqual(Array(6).fill("enough"));
    expect(await queued).toBe("in its turn");
  });
});
