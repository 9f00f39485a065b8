import { expect, test } from "vitest";
import { stepsAhead } from "../../../engine/approvals/steps-ahead.ts";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  exclusive,
  extensions,
  field,
  flow,
  parallel,
  policy,
  start,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";

const review = (id) => userTask(id, id, {}, extensions(policy("all-pass", {}, { accept: `${id}Yes` })));
const onlyIf = (condition, from, to) => [
  ...[exclusive(`${to}Gate`, `${to}Gate-end`), userTask(to, "clerk")],
  ...[flow(from, `${to}Gate`), flow(`${to}Gate`, to, condition), flow(`${to}Gate`, "end")],
];

onDatabase((database) => {
  const office = useOffice(database);
  const ahead = async ({ id }) => stepsAhead((await office.reader.whole(id)).run).map(({ step }) => step.id);

  test("the CFO's step is ahead from exactly 100,000", async () => {
    const condition = "${nextSeqId == 'bossYes' && amount >= 100000}";
    const model = bpmn("buy", start(), end(), review("boss"), chain("start", "boss"), onlyIf(condition, "boss", "cfo"));
    expect(await ahead(await office.start(model, { amount: 100_000 }))).toEqual(["cfo"]);
    expect(await ahead(await office.start(model, { amount: 99_999 }))).toEqual([]);
  });

  test("each parallel branch is followed on its own verdict", async () => {
    const model = bpmn(
      "contract",
      ...[start(), end(), parallel("fork"), review("legal"), review("finance")],
      ...[chain("start", "fork", "legal"), chain("fork", "finance")],
      ...[
        onlyIf("${nextSeqId == 'legalYes'}", "legal", "sign"),
        onlyIf("${nextSeqId == 'financeYes'}", "finance", "pay"),
      ],
    );
    expect(await ahead(await office.start(model))).toEqual(["sign", "pay"]);
  });

  test("a join waits for its longer branch, and remembers a rejection", async () => {
    const model = bpmn(
      "contract",
      ...[start(), end(), parallel("fork"), parallel("join"), ["legal", "a", "b", "c", "d"].map(review)],
      ...[chain("start", "fork", "legal", "join"), chain("fork", "a", "b", "c", "d", "join")],
      onlyIf("${countersign:verdict('d') == 'accepted' && nextSeqId != 'reject'}", "join", "pay"),
    );
    const request = await office.start(model);
    expect(await ahead(request)).toEqual(["b", "c", "d", "pay"]);
    await request.reject("legal");
    expect(await ahead(request)).toEqual(["b", "c", "d"]);
  });

  test("nothing is promised past an answer that nobody has given", async () => {
    const model = bpmn(
      "repair",
      ...[start(), end(), userTask("quote", "ana", {}, extensions(field("cost", "long"))), chain("start", "quote")],
      onlyIf("${cost > 10}", "quote", "pay"),
    );
    expect(await ahead(await office.start(model))).toEqual([]);
  });
});
