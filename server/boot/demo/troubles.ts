import type { Language } from "../../../engine/base/language.ts";
import { intervene } from "../../monitoring/interventions.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { uploadProcess } from "../../processes/files.ts";
import { performTaskAction } from "../../requests/commands/actions.ts";
import { startRequest } from "../../requests/commands/start.ts";
import { decideTask } from "../../requests/commands/tasks.ts";
import { say, type Words } from "./company.ts";
import { exampleIn } from "./examples.ts";

const hourMs = 3_600_000;

interface Stage {
  context: Context;
  language: Language;
  clock: { time: number };
  viewerOf(id: string): Viewer;
}

/**
 * Gives the operations and reports pages something: a failure, a suspension, delays, timers and control exceptions.
 * It runs the due jobs, so it goes ahead of the other stories. It moves the clock on by 56 hours.
 */
export async function seedTroubles({ context, language, clock, viewerOf }: Stage): Promise<void> {
  const admin = viewerOf("ada");
  const fileName = "payment-plan.bpmn";
  const xml = await exampleIn(language, fileName);
  await uploadProcess(context, admin, { bytes: Buffer.from(xml), fileName });
  const access = { starterGroups: ["procurement"], allowOverride: true };
  await context.prisma.process.updateMany({ where: { key: "payment-plan" }, data: access });

  async function plan(by: string, supplier: Words, amount: string, instalments: number, approvers: string[]) {
    const variables = { supplier: say(supplier, language), amount, instalments };
    const { id, tasks } = await startRequest(context, viewerOf(by), { process: "payment-plan", variables });
    const taskOf = (person: string) => tasks.find(({ assignee }) => assignee === person)?.id ?? "";
    for (const person of approvers) {
      clock.time += hourMs;
      await decideTask(context, viewerOf(person), { taskId: taskOf(person), action: "approve", override: false });
    }
    return { ids: [id], taskOf };
  }
  const because = (...words: Words) => say(words, language);

  const unanswered = await plan("nora", ["Eastgate Instruments", "东门仪器"], "86000", 4, ["yuki"]);
  await performTaskAction(context, admin, {
    action: "remove",
    taskId: unanswered.taskOf("sofia"),
    comment: because("She pays it out, so she should not approve it.", "她负责付款，不宜同时审批。"),
  });

  const mistyped = await plan("ivan", ["Lantern Software", "灯塔软件"], "37500", 3, ["yuki", "ben"]);
  const comment = because("She agreed by phone from the bank.", "她在银行，已电话同意。");
  await decideTask(context, admin, { taskId: mistyped.taskOf("sofia"), action: "approve", override: true, comment });
  const invoice = because("The invoice says 37,050.", "发票金额为 37,050 元。");
  await intervene(context, admin, {
    action: "correct",
    ids: mistyped.ids,
    variables: { amount: "37050" },
    reason: invoice,
  });

  await plan("nora", ["Summit Tooling", "峰岭模具"], "54000", 0, ["yuki", "ben", "sofia"]);

  const disputed = await plan("ivan", ["Bluebell Office", "蓝铃办公"], "13800", 2, ["ben"]);
  const dispute = because("On hold until the damaged desks are replaced.", "待破损的桌子更换后再处理。");
  await intervene(context, admin, { action: "suspend", ids: disputed.ids, reason: dispute });

  const spentOn = new Date(clock.time).toISOString().slice(0, 10);
  const expenses = [{ what: because("Stand", "展位费"), amount: "1500", spentOn }];
  const forgotten = { purpose: because("Campus job fair", "校园招聘会"), category: "supplies", expenses };
  await startRequest(context, viewerOf("chloe"), { process: "expense", variables: forgotten });

  await context.engine.runDueJobs();
  clock.time += 49 * hourMs;
  await context.engine.runDueJobs();
}
