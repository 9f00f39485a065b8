import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { packageRoot } from "../../engine/store/migrate.ts";
import { bpmnEngineModel } from "../model.ts";
import { runToEnd, Unavailable } from "../support/programs.ts";
import { type Motion, theOnly, votesNeeded } from "../workload.ts";

// The package is not there when types are checked, so what is used of it is described here.
interface Waiting {
  id: string;
  signal(message: object): void;
}

interface Engine {
  getDefinitions(): Promise<{ context: { definitionContext: object } }[]>;
  execute(options: { listener: EventEmitter }): Promise<{ state: string }>;
}

const attribute = (name: string) => ({ name, isAttr: true, type: "String" });

/** Without this, its reader drops a multi-instance's collection. */
const camunda = {
  name: "Camunda",
  prefix: "camunda",
  uri: "http://camunda.org/schema/1.0/bpmn",
  types: [
    {
      name: "Listed",
      isAbstract: true,
      extends: ["bpmn:MultiInstanceLoopCharacteristics"],
      properties: ["collection", "elementVariable"].map(attribute),
    },
  ],
};

async function installed(): Promise<{ Engine: new (options: object) => Engine; version: string }> {
  const cwd = join(packageRoot, "bench");
  if (!existsSync(join(cwd, "node_modules", "bpmn-engine"))) {
    await runToEnd("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd }).catch((cause) => {
      throw new Unavailable("`npm ci` failed in bench/.", { cause });
    });
  }
  const require = createRequire(join(cwd, "package.json"));
  return { Engine: require("bpmn-engine").Engine, version: require("./package.json").dependencies["bpmn-engine"] };
}

/** The model is read once, nothing is logged, and no state is saved between steps. */
export async function bpmnEngine(motion: Motion) {
  const { Engine, version } = await installed();
  const reader = new Engine({ source: bpmnEngineModel(motion), moddleOptions: { camunda } });
  const sourceContext = theOnly(await reader.getDefinitions()).context.definitionContext;
  const needed = votesNeeded(motion);
  const silent = { debug() {}, warn() {}, error() {} };

  async function oneRequest(): Promise<void> {
    let approvals = 0;
    const hasEnough = () => approvals >= needed;
    const waiting: Waiting[] = [];
    const engine = new Engine({
      sourceContext,
      Logger: () => silent,
      variables: { users: motion.members },
      services: { isDecided: hasEnough, isAccepted: hasEnough },
    });
    const execution = await engine.execute({ listener: new EventEmitter().on("wait", (task) => waiting.push(task)) });
    const seats = waiting.splice(0);
    assert.equal(seats.length, motion.members.length);
    for (const seat of seats.slice(0, needed)) {
      approvals++;
      seat.signal({ approved: true });
    }
    const followUp = theOnly(waiting);
    followUp.signal({});
    assert.ok(followUp.id === "pay" && execution.state === "idle");
  }
  return { version, oneRequest };
}
