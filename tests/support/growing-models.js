// Models that make more and more data in one command, with what they start from and the cause of their refusal.
import { bpmn, chain, element, end, exclusive, flow, start } from "./models.js";

export const setting = (id, expression) => element("serviceTask", { id, "flowable:expression": expression });

/** Evaluates `expression` for as long as `condition` holds, and counts the turns in `i`. */
export const looping = (key, expression, condition = "${i >= 0}") =>
  bpmn(
    key,
    start(),
    setting("work", expression),
    setting("count", "${execution.setVariable('i', i + 1)}"),
    exclusive("again", "again-end"),
    end(),
    chain("start", "work", "count", "again", "end"),
    flow("again", "work", condition),
  );

const long = "a".repeat(500_000);

export const growing = [
  ["a list that holds itself twice", "countersign:list(x, x)", "a", /more than 40000000 characters/],
  ["a list that holds a long text twice", "countersign:list(x, x)", long, /more than 40000000 characters/],
  ["base64 of base64", "var:base64(x)", "a", /more than [45]0000000 characters/],
  ["a text that is doubled", "x.concat(x)", "a", /longer than 1000000 characters/],
  ["the text of a list of texts", "countersign:list(x, x).toString()", "a", /more than 40000000 characters/],
  ["a number that is squared", "x * x", 3, /at most 100 digits/],
  ["a product of long numbers in a text", "x * x * x", "9".repeat(500_000), /more than 400 digits/],
  ["an exponent in a text", "S(x)", "1e999999999", /1e999999999 has more than 100 digits/],
  ["a new variable each time", "x", long, /variables would have more than 40000000/, "'v'.concat(i)"],
  ["work that keeps nothing", "x.toUpperCase().length()", long, /works through more than 500000000/, "'n'"],
].map(([name, value, x, cause, target = "'x'"], index) => ({
  name,
  key: `growing${index}`,
  model: looping(`growing${index}`, `\${execution.setVariable(${target}, ${value})}`),
  variables: { x, i: 0 },
  cause,
  /** These come near what a heap of 512 MB holds, so the product itself is tried with them. */
  isLarge: /twice|base64/.test(name),
}));
