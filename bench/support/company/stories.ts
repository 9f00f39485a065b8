import type { RequestAction } from "../../../engine/commands/request-actions.ts";
import type { Context } from "../../../server/platform/context.ts";
import { staff, teamName } from "./people.ts";
import { type Kind, keyOf } from "./processes.ts";

// The real requests that the sample company's are copies of. The first team makes them, with the first set of processes.

type Act = keyof ReturnType<typeof actsOn>;

interface Story {
  kind: Kind;
  acts: Act[];
  times: number;
  variables?: Record<string, string | number>;
}

const story = (times: number, kind: Kind, acts: Act[] = [], variables = {}): Story => ({
  times,
  kind,
  acts,
  variables,
});

export const stories = {
  ended: [
    story(34, "leave", ["approve"]),
    story(4, "leave", ["reject"]),
    story(2, "leave", ["withdraw"]),
    story(16, "expense", ["approve", "complete"]),
    story(6, "expense", ["comment", "copy", "approve", "complete"]),
    story(9, "purchase", ["approve", "approve", "approve", "complete"]),
    story(6, "contract", ["copy", "approve", "complete"]),
    story(3, "payment", ["complete", "work", "settle"]),
  ],
  /** These have 30 open tasks. */
  open: [
    story(4, "leave"),
    story(2, "expense", ["comment"]),
    story(3, "expense", ["copy", "approve"]),
    story(3, "purchase"),
    story(1, "purchase", ["approve", "approve"]),
    story(1, "purchase", ["approve", "approve", "approve"]),
    story(1, "contract", ["approve"]),
    story(1, "payment"),
    story(1, "payment", ["complete", "lock"]),
    story(3, "payment", ["complete", "work"]),
  ],
  /** As few at every size, since few among many are the hardest to find. */
  troubled: [
    story(1, "payment", [], { checker: staff.leaver }),
    story(1, "payment", ["complete"], { parts: 0 }),
    story(1, "payment", ["complete", "fail"]),
    story(1, "leave", ["suspend"]),
    story(1, "leave", ["cancel"]),
    story(1, "leave", ["override"]),
    story(1, "expense", ["return"]),
  ],
};

export const requestsIn = (told: Story[]) => told.reduce((sum, { times }) => sum + times, 0);

const subjects = [
  "Customer visit, Chengdu",
  "高低温试验箱",
  "CRM licences",
  "深圳展会差旅",
  "Standing desks",
  "年审办公用品",
];
const reasons = ["The present ones end next month.", "现有两台均未通过校准，无法测试。", "三家比价中最低。", ""];

const team = teamName(0);
let made = 0;

/** Answers with the requests' ids. */
export async function play(context: Context, told: Story[]): Promise<string[]> {
  const ids = [];
  for (const { kind, acts, variables } of told.flatMap((each) => Array<Story>(each.times).fill(each))) {
    const requester = ++made % 10 ? `${team}-${5 + (made % 2)}` : `${team}-0`;
    const isBusys = kind === "payment" && made % 2 === 0;
    const { id } = await context.engine.start({
      process: keyOf(kind, 0),
      actor: { id: isBusys ? staff.busy : requester },
      businessKey: `${team}/${made}`,
      form: {
        subject: `${subjects[made % subjects.length]} ${team}`,
        amount: String(100 + made * 37),
        reason: String(reasons[made % reasons.length]),
      },
      variables: {
        ...(kind === "purchase" && {
          users: [staff.busy, ...[1, 2, 3, 4].map((place) => `${team}-${place}`)],
          desk: `${team}-desk`,
        }),
        ...(kind === "payment" && { checker: `${team}-3`, parts: 2 }),
        ...variables,
      },
    });
    for (const act of acts) {
      await actsOn(context, id, requester)[act]();
      await context.engine.runDueJobs();
    }
    ids.push(id);
  }
  return ids;
}

function actsOn({ engine, sql }: Context, requestId: string, requester: string) {
  const admin = { id: staff.admin, administers: true, mayOverride: true };
  async function nextTask() {
    const task = (await engine.request(requestId)).tasks.find(({ state }) => state === "open");
    if (!task) throw new Error("The sample request has no open task.");
    const actor = { id: task.assignee ?? (task.step === "order" ? `${team}-8` : staff.busy) };
    if (!task.assignee)
      await engine.claim({ taskId: task.id, actor: { ...actor, groups: ["finance", "legal", `${team}-desk`] } });
    return { taskId: task.id, actor };
  }
  async function locked() {
    const [task] = await sql`select id from external_task where root_id = ${requestId}`;
    const call = { id: String(task?.id), workerId: "sample" };
    await engine.externalTasks.lock({ ...call, lockMs: 200 * 86_400_000 });
    return call;
  }
  const decide = (action: "approve" | "reject" | "complete", comment?: string) => async () =>
    engine.decide({ ...(await nextTask()), action, comment });
  const ask = (action: RequestAction) => () => engine.actOnRequest({ requestId, actor: { id: requester }, ...action });
  return {
    approve: decide("approve"),
    reject: decide("reject", "今年没有这项预算。"),
    complete: decide("complete"),
    override: async () =>
      engine.decide({ ...(await nextTask()), actor: admin, action: "approve", comment: "By phone." }),
    return: async () => engine.actOnTask({ ...(await nextTask()), action: "return", to: "requester", comment: "Why?" }),
    comment: ask({ action: "comment", comment: "The invoice follows. 发票随后补交。" }),
    copy: ask({ action: "copy", people: [staff.busy, `${team}-9`] }),
    withdraw: ask({ action: "withdraw" }),
    suspend: () => engine.suspend({ requestId, actor: admin, comment: "On hold." }),
    cancel: () => engine.cancel({ requestId, actor: admin, comment: "Sent twice." }),
    lock: locked,
    work: async () => engine.externalTasks.complete({ ...(await locked()) }),
    fail: async () =>
      engine.externalTasks.fail({ ...(await locked()), retries: 0, retryAfterMs: 0, error: "No answer." }),
    settle: () => engine.message({ name: "settlement", requestId }),
  };
}
