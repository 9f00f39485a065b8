import { beforeAll } from "vitest";
import { isRefusal } from "../../engine/index.ts";
import { noSafeguards } from "../../engine/model/safeguards.ts";
import { assemble } from "../../engine/services/engine.ts";

const actorOf = (person) => (typeof person === "string" ? { id: person } : person);

/** The refusal that a call ends in. A call that succeeds, or that fails in any other way, fails the test. */
export async function refusalOf(call) {
  try {
    await call;
  } catch (error) {
    if (isRefusal(error)) return { ...error.details, code: error.code, message: error.message };
    throw error;
  }
  throw new Error("The call was not refused.");
}

/** An engine on the suite's database, with short ways to publish a model and start a request. */
export function useOffice(database, options = {}) {
  const office = {
    /** Most stories are not about who may decide, so their processes recuse nobody and allow overrides. */
    async deploy(xml, more) {
      const deployed = await office.engine.deploy({ bytes: Buffer.from(xml), ...more });
      for (const { key, version } of deployed.processes)
        if (version === 1) await office.engine.setAccess({ process: key, tenant: more?.tenant, ...noSafeguards });
      return deployed;
    },

    /** Publishes `xml` and starts its first process, as Rita unless `by` says otherwise. */
    async start(xml, variables, { by = "rita", form, recuse = false, allowOverride = true, tenant } = {}) {
      const { processes } = await office.deploy(xml, { tenant });
      const [{ key }] = processes.toSorted((a, b) => xml.indexOf(`id="${a.key}"`) - xml.indexOf(`id="${b.key}"`));
      await office.engine.setAccess({ process: key, tenant, recuseRequester: recuse, allowOverride });
      const { id } = await office.engine.start({ process: key, tenant, actor: actorOf(by), variables, form });
      return new Story(office.engine, id);
    },
  };
  beforeAll(() => {
    Object.assign(office, assemble({ sql: database.sql, ...options }));
  });
  return office;
}

/** One request, told by who does what. */
export class Story {
  constructor(engine, id) {
    this.engine = engine;
    this.id = id;
  }

  read = () => this.engine.request(this.id);
  status = async () => (await this.read()).status;
  variables = async () => (await this.read()).variables;
  events = async (type) => (await this.engine.history(this.id)).filter((event) => event.type === type);
  verdicts = async () => (await this.events("round-decided")).map(({ verdict }) => verdict);

  /** Like `["vote: ana", "vote: nobody"]`. */
  async open() {
    const { tasks } = await this.read();
    return tasks
      .filter(({ state }) => state === "open")
      .map(({ step, assignee }) => `${step}: ${assignee ?? "nobody"}`);
  }

  /** Like `["ana approved", "ben not-needed"]`. */
  async states(step = "vote") {
    const { tasks } = await this.read();
    return tasks.filter((task) => task.step === step).map(({ assignee, state }) => `${assignee ?? "nobody"} ${state}`);
  }

  /** A person's open task, or else their last one. `null` finds a task that nobody holds. */
  async taskOf(person, step) {
    const held = (await this.read()).tasks.filter(
      (task) => task.assignee === person && (step ?? task.step) === task.step,
    );
    const task = held.find(({ state }) => state === "open") ?? held.at(-1);
    if (!task) throw new Error(`${person} has had no task.`);
    return task.id;
  }

  /** `of` names the holder, when the task is not the person's own. */
  async #call(command, person, { of = actorOf(person).id, step, ...call } = {}) {
    return this.engine[command]({ taskId: await this.taskOf(of, step), actor: actorOf(person), ...call });
  }

  approve = (person, call) => this.#call("decide", person, { action: "approve", ...call });
  reject = (person, call) => this.#call("decide", person, { action: "reject", ...call });
  complete = (person, call) => this.#call("decide", person, { action: "complete", ...call });
  claim = (person, call) => this.#call("claim", person, { of: null, ...call });
  release = (person, call) => this.#call("release", person, call);
  act = (person, action, call) => this.#call("actOnTask", person, { action, ...call });
  actOnRequest = (person, action, call) =>
    this.engine.actOnRequest({ requestId: this.id, actor: actorOf(person), action, ...call });
  transfer = (of, to) => this.#call("transfer", "admin", { of, to });
}
