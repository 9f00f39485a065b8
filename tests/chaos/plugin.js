// Loaded into each node of the fault run. It sets the node's clock wrong, and springs the traps that requests carry.
import { writeSync } from "node:fs";

const minuteMs = 60_000;
const skews = [0, 10 * minuteMs, -10 * minuteMs];
let turn = Number(process.env.CHAOS_SKEW ?? 0);
process.on("SIGUSR2", () => turn++);

const TrueDate = Date;
const now = () => TrueDate.now() + skews[turn % skews.length];
globalThis.Date = new Proxy(TrueDate, {
  construct: (_, args, target) => Reflect.construct(TrueDate, args.length ? args : [now()], target),
  get: (_, name) => (name === "now" ? now : TrueDate[name]),
});

const sprung = new Set();

export default ({ registerListener }) => {
  registerListener({
    // In a vote, and so under its request's lock.
    name: "freeze",
    notify({ requestId, getVariable }) {
      if (getVariable("trap") !== `freeze ${process.pid}` || sprung.has(requestId)) return;
      sprung.add(requestId);
      writeSync(1, `freezing in ${requestId}\n`);
      process.kill(process.pid, "SIGSTOP");
    },
  });
  registerListener({
    name: "kill",
    notify({ requestId, getVariable }) {
      const trap = getVariable("trap");
      if (trap !== "memory" && trap !== "loop") return;
      writeSync(1, `dying of ${trap} in ${requestId}\n`);
      for (const kept = []; ; ) if (trap === "memory") kept.push(new Array(8_000_000).fill(0));
    },
  });
};
