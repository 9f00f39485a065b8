import { checkScript, ScriptError } from "../../../engine/host.ts";
import { type Finding, warning } from "../../../engine/model/finding.ts";
import { type FlowNode, implementationOf, type ProcessModel } from "../../../engine/model/graph.ts";

/** Compiles each script in the sandbox, and runs none. */
export async function findingsAboutScripts(model: ProcessModel): Promise<Finding[]> {
  const placed = [
    ...[model, ...model.flows].map((element) => ({ element, code: element.executionListeners })),
    ...[...model.nodes.values()].map((element) => ({ element, code: codeAt(element) })),
  ];
  const findings: Finding[] = [];
  for (const { element, code } of placed) {
    for (const source of code.flatMap((each) => (each && "source" in each ? each.source : []))) {
      await checkScript(source).catch((error) => {
        if (!(error instanceof ScriptError)) throw error;
        const message = `It will fail, because its JavaScript cannot be read (${error.message}). Correct the script.`;
        findings.push(warning(element, "script-syntax", message, error.message));
      });
    }
  }
  return findings;
}

const codeAt = (node: FlowNode) => [
  implementationOf(node),
  ...node.executionListeners,
  ...(node.type === "userTask" ? node.taskListeners : []),
];
