import { expect, test } from "vitest";
import { Registry } from "../../../engine/model/plugins.ts";
import { isOfferedByDefault } from "../../../engine/model/step-settings.ts";
import { Rule } from "../../../engine/policies/rule.ts";

const claims = { unanimous: true, firstVoteDecides: true, weighs: true, share: () => ({ share: "1/2" }) };
const { policies } = new Registry([
  ({ z, registerPolicy }) =>
    registerPolicy({
      name: "percentage-of-mine",
      title: "Mine",
      settings: z.object({}),
      decide: () => ({ verdict: "wait" }),
      capabilities: claims,
      ...claims,
    }),
]);
const counting = { weights: [{ person: "ana", weight: 3 }], veto: ["ana"], hearEveryone: false };

test("a plugin's policy has no capability, whatever it says of itself", () => {
  const rule = new Rule(policies.get("percentage-of-mine"), {}, counting);
  expect(rule.powersOf("ana")).toEqual({ weight: 1, veto: true });
  expect(rule.share).toBeUndefined();
  expect(isOfferedByDefault("add-parallel", "percentage-of-mine")).toBe(false);
});

test("a built-in policy has those that it declares", () => {
  expect(new Rule(policies.get("percentage"), { share: "1/2" }, counting).powersOf("ana").weight).toBe(3);
  expect(() => new Rule(policies.get("first-response"), {}, counting)).toThrow("cannot hear everyone or have a veto");
  expect([...policies.keys()].filter((name) => isOfferedByDefault("add-parallel", name))).toEqual(["all-pass"]);
});
