import fc from "fast-check";
import { expect, test } from "vitest";
import { lineChanges } from "../../common/line-changes.ts";

const lineOf = (text) =>
  text.split(" ").map((text, name) => ({ name, value: text === "-" ? { kind: "empty" } : { kind: "text", text } }));
const textOf = (value) => value.text ?? "-";
const compared = (before, after) => lineChanges(before.map(lineOf), after.map(lineOf));
const told = (before, after) =>
  compared(before, after).map(({ kind, cells }) =>
    [kind, ...cells.map(({ before, value }) => (before ? `${textOf(before)}>` : "") + textOf(value))].join(" "),
  );

test.each([
  ["the first line goes", ["a 1", "b 2", "c 3"], ["b 2", "c 3"], ["removed a 1", "same b 2", "same c 3"]],
  ["one is put in between", ["a 1", "c 3"], ["a 1", "b 2", "c 4"], ["same a 1", "added b 2", "changed c 3>4"]],
  ["one is there twice", ["taxi 9"], ["taxi 9", "taxi 9"], ["same taxi 9", "added taxi 9"]],
  ["a cell is emptied", ["a 1 x"], ["a 1 -"], ["changed a 1 x>-"]],
  ["only empty cells are alike", ["a - -"], ["b - -"], ["removed a - -", "added b - -"]],
  ["two change places", ["a 1", "b 2"], ["b 2", "a 1"], ["same b 2", "same a 1"]],
])("%s", (_, before, after, expected) => expect(told(before, after)).toEqual(expected));

test("both tables can be read back from their comparison", () => {
  const cell = fc.constantFrom("a", "b", "c", "-");
  const table = fc.array(fc.tuple(cell, cell, cell).map((cells) => cells.join(" ")));
  const property = fc.property(table, table, (before, after) => {
    const side = (without, read) =>
      compared(before, after).flatMap(({ kind, cells }) => (kind === without ? [] : cells.map(read).join(" ")));
    expect(side("removed", ({ value }) => textOf(value))).toEqual(after);
    expect(side("added", (cell) => textOf(cell.before ?? cell.value)).sort()).toEqual(before.toSorted());
  });
  fc.assert(property, { seed: 1 });
});
