import { beforeAll, expect, test } from "vitest";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { withRenamed } from "../../../authoring/references/fields.ts";
import { compareDraft, compareVersions } from "../../../server/processes/compare/compare.ts";
import { createProcessDraft } from "../../../server/processes/drafts/drafts.ts";
import { approval as card, designOf, onlyIf } from "../../authoring/cards/support.js";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  exclusive,
  flow,
  form,
  parallel,
  showing,
  start,
  stepSettings,
  straight,
  userTask,
} from "../../support/models.js";
import { approval, component } from "./drafts/support.js";

const amount = { name: "amount", label: "Amount", type: "integer", required: true };
const note = { name: "note", label: "Note", type: "text" };

function purchase(
  key,
  { fields = [amount, note], asked = ["ana", "ben"], rule, settings, from = "amount >= 1000", pay = {}, audit } = {},
) {
  return bpmn(
    { id: key, name: "Purchase" },
    start(form(...fields)),
    approval("vote", "Committee", asked, rule ?? ["percentage", { share: "60%" }], settings && stepSettings(settings)),
    exclusive("size", "size-end"),
    userTask("pay", "ben", { name: "Pay", ...pay }),
    audit && userTask("audit", "cfo", { name: "Audit" }),
    end(),
    chain("start", "vote", "size", "end"),
    flow("size", "pay", `\${${from}}`),
    audit ? chain("pay", "audit", "end") : chain("pay", "end"),
  );
}

const inWords = (differences) =>
  differences.flatMap(({ change, name, lines }) => [
    ...(change === "changed" ? [] : [`${change} ${name}`]),
    ...lines.map(({ label, before, after }) => `${name} | ${label} | ${before} | ${after}`),
  ]);

onDatabase((database) => {
  const api = useApi(database, { ana: {}, ben: {}, cfo: {} });
  let count = 0;
  beforeAll(() => api.context.prisma.person.update({ where: { id: "cfo" }, data: { name: "Fay Chen" } }));

  async function between(change, query = "") {
    const key = await api.publish(purchase(`purchase${++count}`));
    await api.publish(typeof change === "function" ? change(purchase(key)) : purchase(key, change));
    return inWords((await api.get("admin", `/processes/${key}/differences${query}`)).body.differences);
  }

  test.for([
    ["people", { asked: ["ana", "cfo"] }, ["Committee | Asks | ana, ben | ana, Fay Chen"]],
    [
      "what members are shown",
      (xml) => xml.replace("<startEvent", `${showing({ name: "risk", label: "Risk", to: "holders" })}<startEvent`),
      ["Purchase | Shows risk | null | Risk · To steps only"],
    ],
    [
      "a policy",
      { rule: ["percentage-and-designated", { share: "2/3", people: ["cfo"] }] },
      ["Committee | Rule | At least 60% must approve | At least 2/3 must approve, and so must Fay Chen"],
    ],
    [
      "a condition",
      { from: "amount > 5000 && (empty note || amount == 7)" },
      [
        "Condition on Amount, Note | Goes to “Pay” when | Amount ≥ 1,000 | Amount > 5,000 and (Note is empty or Amount = 7)",
      ],
    ],
    [
      "a sum in a condition",
      { from: "(amount + 5) * 2 >= 20000" },
      ["Condition on Amount | Goes to “Pay” when | Amount ≥ 1,000 | (Amount + 5) × 2 ≥ 20,000"],
    ],
    [
      "settings",
      {
        settings: {
          veto: ["cfo"],
          actions: { transfer: false },
          fields: [{ name: "note", access: "hidden" }],
          deadline: { due: { workingDays: 2 } },
        },
      },
      [
        "Committee | Offers “Transfer” | Yes | No",
        "Committee | Veto | null | Fay Chen",
        "Committee | May not see | null | Note",
        "Committee | Deadline | null | 2 working days · Remind the holder",
      ],
    ],
    [
      "fields",
      {
        fields: [
          { ...amount, max: "9000" },
          { name: "urgent", label: "Urgent", type: "boolean" },
        ],
      },
      ["Amount | At most | null | 9,000", "added Urgent", "Urgent | Type | null | Yes or no", "removed Note"],
    ],
    ["the order of fields", { fields: [note, amount] }, ["Start | Order of the fields | Amount, Note | Note, Amount"]],
    [
      "a new step",
      { audit: true },
      [
        "added Audit",
        "Audit | Asks | null | Fay Chen",
        "Audit | Comes after | null | Pay",
        "Audit | Next | null | End",
      ],
    ],
    [
      "a field's variable name",
      (xml) => withRenamed(xml, ["amount"], "net"),
      ["Amount | Variable name | amount | net"],
    ],
    [
      "the order of steps",
      (xml) =>
        xml
          .replace('sourceRef="start" targetRef="vote"', 'sourceRef="start" targetRef="size"')
          .replace('sourceRef="vote" targetRef="size"', 'sourceRef="vote" targetRef="end"')
          .replace('sourceRef="pay" targetRef="end"', 'sourceRef="pay" targetRef="vote"'),
      [
        "Start | Next | Committee | Condition on Amount",
        "Pay | Next | End | Committee",
        "Committee | Next | Condition on Amount | End",
      ],
    ],
    [
      "a setting that has no words",
      { pay: { "flowable:priority": "80" } },
      ["Pay | Other settings in the file | null | null"],
    ],
    [
      "only how it is written",
      (xml) => xml.replaceAll("flowable:", "activiti:").replaceAll("size-", "f-").replaceAll("\n<", "\n\n  <"),
      [],
    ],
  ])("a change to %s is said in words", async ([, change, expected]) => {
    expect(await between(change)).toEqual(expected);
  });

  test("a component's change is shown as it was written", async () => {
    const lookup = (column, more) =>
      straight(
        "lookup",
        component("Budget", {
          type: "sql",
          dataSource: "books",
          statement: `select * from budget where ${column} = \${code}`,
          ...more,
        }),
      );
    await api.publish(lookup("id"));
    await api.publish(lookup("centre", { timeoutMs: 1500 }));
    expect(inWords((await api.get("admin", "/processes/lookup/differences")).body.differences)).toEqual([
      "Budget | Statement | select * from budget where id = ${code} | select * from budget where centre = ${code}",
      "Budget | Timeout in seconds | null | 1.5",
    ]);
  });

  test("a change to cards is said once, in the cards' words, and marked on both versions", async () => {
    const money = { ...amount, type: "money", currency: "USD" };
    const built = (from, inside, ...more) =>
      writeDesign(
        designOf("built", {
          fields: [money],
          cards: [onlyIf("big", ["amount", "at-least", from], { cards: inside }), ...more],
        }),
      );
    const first = built("100000", [], card("old", "ana"));
    const delay = { kind: "delay", id: "wait", name: "Cool off", wait: { length: 2, unit: "days" } };
    const otherwise = (xml) => /default="(\w+)"/.exec(xml)[1];
    const second = built("2500.5", [delay]);
    await api.publish(first);
    await api.publish(second.replaceAll(otherwise(second), otherwise(first)));
    const { id: processId } = await api.context.prisma.process.findFirst({ where: { key: "built" } });
    const { differences, pictures } = await compareVersions(api.context, await api.viewer("admin"), {
      processId,
      withPictures: true,
    });
    expect(inWords(differences)).toEqual([
      "Condition on Amount | Goes to “Cool off” when | Amount ≥ $100,000.00 | Amount ≥ $2,500.50",
      "added Cool off",
      "Cool off | Timing | null | Waits 2 days",
      "Cool off | Comes after | null | Condition on Amount",
      "Cool off | Next | null | End",
      "removed old",
    ]);
    expect(pictures.before.marks).toEqual({ bigYes: "changed", old: "removed" });
    expect(pictures.after.marks).toEqual({ bigYes: "changed", wait: "added" });
  });

  test("a new order of branches is said in full, and two facts with one Chinese label are not confused", async () => {
    const [big, small] = [onlyIf("big", ["amount", "above", "9"]), onlyIf("small", ["amount", "below", "3"])];
    const [first, otherwise] = big.branches;
    first.cards = [card("boss", "ana")];
    const call = (path) => ({
      kind: "component",
      id: "call",
      name: "Call",
      settings: { type: "http", url: `https://erp.example/${path}` },
    });
    const built = (path, ...branches) =>
      writeDesign(
        designOf("ordered", { fields: [amount], cards: [{ ...big, branches: [...branches, otherwise] }, call(path)] }),
      );
    await api.publish(built("a", first, small.branches[0]));
    await api.publish(built("b", small.branches[0], first));
    const differences = async (locale) =>
      (await api.get("admin", `/processes/ordered/differences?from=1&to=2&locale=${locale}`)).body.differences;
    expect(inWords(await differences("en"))).toContain(
      "Condition on Amount | Priority of the branches | 1. Amount > 9; 2. Amount < 3 | 1. Amount < 3; 2. Amount > 9",
    );
    expect((await differences("zh-CN")).at(-1).lines.map(({ label }) => label)).toEqual(["地址"]);
  });

  test("a join that no longer waits for every branch is a change, though no join is named", async () => {
    const joined = (join) =>
      bpmn(
        "joined",
        [start(), parallel("fork"), join("join"), end()],
        ["Left", "Right", "Pay"].map((name) => userTask(name, "ana", { name })),
        [chain("start", "fork", "Left", "join", "Pay", "end"), chain("fork", "Right", "join")],
      );
    await api.publish(joined(parallel));
    await api.publish(joined(exclusive));
    expect(inWords((await api.get("admin", "/processes/joined/differences")).body.differences).sort()).toEqual([
      "Left | Next | Pay, once all branches have finished | Pay",
      "Right | Next | Pay, once all branches have finished | Pay",
    ]);
  });

  test("any two versions can be compared, either way round and in Chinese", async () => {
    expect(await between({ asked: ["cfo"] }, "?from=2&to=1&locale=zh-CN")).toEqual([
      "Committee | 处理人 | Fay Chen | ana、ben",
    ]);
    expect(await problemOf(api.get("admin", `/processes/purchase${count}/differences?from=9`))).toBe("404 not-found");
    expect(await problemOf(api.get("admin", `/processes/purchase${count}/differences?to=x`))).toBe("400 invalid-input");
  });

  test("a draft is compared with the newest version, access included", async () => {
    const admin = await api.viewer("admin");
    const key = await api.publish(purchase("drafted"));
    const { id: processId } = await api.context.prisma.process.findFirst({ where: { key } });
    const draft = { processId, xml: purchase(key, { pay: { name: "Settle" } }), access: { starterPeople: ["cfo"] } };
    const { id: draftId } = await createProcessDraft(api.context, admin, draft);
    expect(inWords(await compareDraft(api.context, admin, { draftId }))).toEqual([
      "Access | Who may start it | Only admins | Fay Chen",
      "Settle | Name | Pay | Settle",
    ]);
  });
});
