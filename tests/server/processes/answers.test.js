import { expect, test } from "vitest";
import { compareVersions } from "../../../server/processes/compare/compare.ts";
import { stepForm } from "../../../server/processes/step-settings.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  flow,
  policy,
  start,
  stepSettings,
  userTask,
} from "../../support/models.js";

/** Ana approves, and then the CFO's answer takes one of these ways: `[condition, name of its end]`. The last is the default. */
const thenCfo = (key, ways, settings) =>
  bpmn(
    key,
    [start(), userTask("boss", "ana", {}, extensions(policy("all-pass")))],
    userTask("cfo", "cy", {}, settings && extensions(stepSettings(settings))),
    [
      exclusive("fork", ways.at(-1)[0] ? undefined : `fork-end${ways.length - 1}`),
      chain("start", "boss", "cfo", "fork"),
    ],
    ways.map(([condition, name], index) => [
      name ? element("endEvent", { id: `end${index}`, name }) : end(`end${index}`),
      flow("fork", `end${index}`, condition),
    ]),
  );

const byDecision = [
  ["${decision == 'no'}", "Dropped"],
  [undefined, "Funded"],
];
const byFlag = [["${budgetOk}", "Funded"], ["${!budgetOk}"]];
const byWay = ["wire", "cheque", "hold"].map((way) => [`\${way == '${way}'}`]);

onDatabase((database) => {
  const api = useApi(database, { ana: {}, cy: {} });

  async function publish(file) {
    const { processes, findings } = (await api.upload(file)).body;
    const [{ key, version }] = processes;
    const { id: processId } = await api.context.prisma.process.findFirstOrThrow({ where: { key } });
    const admin = await api.viewer("admin");
    return {
      key,
      findings,
      choices: async () => (await stepForm(api.context, admin, { processId, step: "cfo" })).answers,
      save: (settings) => api.call("admin", "PUT", `/processes/${key}/step-settings?step=cfo`, { version, settings }),
      changes: () => compareVersions(api.context, admin, { processId, from: version, to: version + 1, locale: "en" }),
    };
  }

  test("where a model tests only for a no, the yes is anything else, and stays on offer once it is said", async () => {
    const { key, choices, save, changes } = await publish(thenCfo("decision", byDecision));
    const values = [
      { value: "no", leadsTo: "Dropped" },
      { value: "yes", isOther: true, leadsTo: "Funded" },
    ];
    expect(await choices()).toEqual([{ name: "decision", label: "Decision", isYesOrNo: false, values }]);
    expect((await save({ answers: [{ name: "decision", yes: ["yes"] }] })).status).toBe(200);
    expect(await choices()).toMatchObject([{ name: "decision", values }]);
    expect(JSON.stringify(await changes())).toContain("Decision: Anything else → Funded");

    for (const [action, status] of [
      ["approve", "approved"],
      ["reject", "rejected"],
    ]) {
      const request = await api.start(key);
      await api.post("ana", `${request.task("ana")}/approve`, {});
      const { id } = (await api.get("admin", request.path)).body.tasks.find(({ assignee }) => assignee === "cy");
      await api.post("cy", `/tasks/${id}/${action}`, { comment: "As discussed" });
      expect((await api.get("admin", request.path)).body.status).toBe(status);
    }
  });

  test.each([
    [byFlag, [{ name: "budgetOK", yes: ["true"] }], 'does not ask for "budgetOK"'],
    [byFlag, [{ name: "budgetOk", yes: ["yes"] }], '"budgetOk" cannot be "yes"'],
    [byFlag, [{ name: "budgetOk" }, { name: "budgetOk", yes: ["true"] }], "listed twice"],
    [byWay, [{ name: "way", yes: ["wire", "cash"] }], '"way" cannot be "cash"'],
  ])("an answer that cannot be given is refused: %#", async (ways, answers, cause) => {
    const refused = (await publish(thenCfo("refusing", ways))).save({ answers });
    expect(await problemOf(refused)).toBe("400 invalid-input");
    expect((await refused).body.detail).toContain(cause);
  });

  test("a file's wrong name is a finding, and does not stand in the way of other settings", async () => {
    const answers = [{ name: "budgetOK", yes: ["true"] }];
    const { findings, save } = await publish(thenCfo("misspelt", byFlag, { answers }));
    expect(findings).toContainEqual(
      expect.objectContaining({ rule: "stray-answer", elementId: "cfo", subject: "budgetOK" }),
    );
    expect((await save({ answers, keepsVotes: true })).status).toBe(200);
  });

  test("a step whose yes is plain from its name is asked nothing", async () => {
    const { choices } = await publish(thenCfo("plain", [["${approved}"], ["${!approved}"]]));
    expect(await choices()).toEqual([]);
  });
});
