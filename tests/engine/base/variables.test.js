import { expect, test } from "vitest";
import { Decimal } from "../../../engine/index.ts";
import { onEachDatabase } from "../../support/databases.js";
import { bpmn, chain, committee, flow, policy, start, straight, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const waiting = straight("hold", userTask("check", "ana"));

onEachDatabase((database) => {
  const office = useOffice(database);

  test("values come back from storage as they went in", async () => {
    const variables = {
      long: 9007199254740993n,
      money: new Decimal("12345678901234567890.123456789"),
      double: 0.1,
      integer: -7,
      text: '007 "审批" \\u0000 😀',
      blank: "",
      nothing: null,
      no: false,
      when: new Date("2031-03-09T01:02:03.456Z"),
      nested: { ids: [9007199254740993n, 1], rate: new Decimal("0.12345678901234567890123"), "": null },
    };
    const request = await office.start(waiting, variables);
    expect(await request.variables()).toEqual({ ...variables, initiator: "rita" });
  });

  test.each([
    ["${amount == 9007199254740993}", 9007199254740993n, 9007199254740992n],
    ["${amount >= 100000}", new Decimal("100000.00"), new Decimal("99999.999999999999999999")],
    ["${amount * 3 <= 0.3}", new Decimal("0.1"), new Decimal("0.10000000000000000001")],
  ])("%s is decided on every stored digit", async (condition, meeting, missing) => {
    const model = bpmn(
      "route",
      ...[start(), userTask("check", "ana", { default: "check-no" }), userTask("yes", "ben"), userTask("no", "ben")],
      ...[chain("start", "check", "no"), flow("check", "yes", condition)],
    );
    const routeOf = async (amount) => {
      const request = await office.start(model, { amount });
      await request.complete("ana");
      return request.open();
    };
    expect([await routeOf(meeting), await routeOf(missing)]).toEqual([["yes: ben"], ["no: ben"]]);
  });

  test("long numbers as approvers' ids stay apart", async () => {
    const users = [9007199254740993n, 9007199254740992n, 7];
    const request = await office.start(committee("budget", policy("all-pass")), { users });
    expect(await request.open()).toEqual(["vote: 9007199254740993", "vote: 9007199254740992", "vote: 7"]);
  });

  test.each([
    ["NUL", { odd: ["a\0"] }],
    ["half a surrogate pair", { odd: "\ud83d" }],
    ["NaN", { odd: Number.NaN }],
    ["an invalid date", { odd: new Date("never") }],
    ["a function", { odd: { call() {} } }],
    ["a thousand digits", { odd: 10n ** 1000n }],
    ["too much nesting", { odd: JSON.parse(`${"[".repeat(60)}${"]".repeat(60)}`) }],
    ["NUL in its name", { "odd\0": 1 }],
    ["a very long name", { ["odd".repeat(100)]: 1 }],
  ])("a variable with %s is refused by name", async (_, variables) => {
    const refusal = await refusalOf(office.start(waiting, variables));
    expect(refusal).toMatchObject({ code: "invalid-input", message: expect.stringContaining("odd") });
  });

  test("callers cannot pile up variables past the limits, in one call or in several", async () => {
    const many = (prefix, length) => Object.fromEntries(Array.from({ length }, (_, index) => [prefix + index, 1]));
    const refusal = (text) => ({ code: "invalid-input", message: expect.stringContaining(text) });
    expect(await refusalOf(office.start(waiting, many("a", 20_001)))).toMatchObject(refusal("20000 variables"));
    const request = await office.start(waiting, { first: "x".repeat(1000) });
    const adding = (variables) => refusalOf(request.complete("ana", { variables }));
    expect(await adding(many("b", 20_000))).toMatchObject(refusal("20000 variables"));
    expect(await adding({ second: "x".repeat(19_999_001) })).toMatchObject(refusal("20000000 characters"));
    expect(await request.open()).toEqual(["check: ana"]);
  });
});
