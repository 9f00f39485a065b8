import { type Row, ratio } from "../row.ts";
import { bpmnEngine } from "../sides/bpmn-engine.ts";
import { withoutStorage } from "../sides/no-storage.ts";
import { whole } from "../support/output.ts";
import { Unavailable } from "../support/programs.ts";
import { sideBySide } from "../support/timing.ts";
import { fiveSeats } from "../workload.ts";

/** So that each side's time includes the collection of its own garbage. */
const requestsInTurn = 100;

const repeated = (work: () => Promise<void>) => async () => {
  for (let count = 0; count < requestsInTurn; count++) await work();
};

export const inMemory: Row = async ({ scaled }) => {
  const measure = "The engine without storage against `bpmn-engine`";
  try {
    const peer = await bpmnEngine(fiveSeats);
    const times = await sideBySide(scaled(50), repeated(withoutStorage(fiveSeats)), repeated(peer.oneRequest));
    const rates = `${times.map((time) => whole((1000 * requestsInTurn) / time)).join(" and ")} a second`;
    return { figures: [ratio(`${measure} ${peer.version}`, times[1] / times[0], rates, { atLeast: 10 })] };
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    console.error(error.cause);
    return { figures: [{ measure, result: `not run: ${error.message}`, target: "at least 10x" }] };
  }
};
