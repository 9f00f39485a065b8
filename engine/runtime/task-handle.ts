import { Host, type Operand, toLong, toText } from "../expressions/operand.ts";
import { mayRead, renamingsAt } from "../model/derived.ts";
import type { ListenerContext } from "../model/plugins.ts";
import { hiddenIn } from "../model/sight.ts";
import { executionHost, variableMethods } from "./environment.ts";
import { checkedName, toNames } from "./people.ts";
import type { Task } from "./records.ts";
import type { Scope } from "./scope.ts";

// A task as its listeners see it.

/** Once a task is closed, whose it was is a matter of record. */
function edit({ run }: Scope, task: Task, changes: Partial<Task>): undefined {
  if (task.state === "open") run.ledger.tasks.update(task, changes);
}

/** Its holders read a task's name, so a listener that may put a hidden field there leaves the name as it is. */
const mayQuoteHidden = ({ run }: Scope, task: Task) =>
  renamingsAt(run.stepOf(task)).some((syntax) => mayRead(syntax, hiddenIn(run.models)));

const linked = (names: string[], more: string[]) => [...new Set([...names, ...more])];

export function taskHandle(scope: Scope, task: Task): NonNullable<ListenerContext["task"]> {
  return {
    id: task.id,
    get assignee() {
      return task.assignee;
    },
    setAssignee: (person) => edit(scope, task, { assignee: person ? checkedName(person) : null }),
    addCandidateUser: (person) =>
      edit(scope, task, { candidateUsers: linked(task.candidateUsers, [checkedName(person)]) }),
    addCandidateGroup: (group) =>
      edit(scope, task, { candidateGroups: linked(task.candidateGroups, [checkedName(group)]) }),
  };
}

/** With no `event` it is some other element's view of the task, which cannot change it. */
export function taskHost(scope: Scope, task: Task, event: string): Host {
  const properties: Host["properties"] = {
    id: () => task.id,
    name: () => task.name,
    description: () => task.description,
    assignee: () => task.assignee,
    priority: () => task.priority,
    dueDate: () => task.dueAt,
    createTime: () => task.openedAt,
    taskDefinitionKey: () => task.step,
    eventName: () => event,
    processInstanceId: () => task.instanceId,
    processDefinitionId: () => task.definitionId,
    execution: () => executionHost(scope, scope.run.stepOf(task)),
  };
  if (!event) return new Host(properties, {});
  const addUsers = (people: Operand = null) =>
    edit(scope, task, { candidateUsers: linked(task.candidateUsers, toNames(people)) });
  const addGroups = (groups: Operand = null) =>
    edit(scope, task, { candidateGroups: linked(task.candidateGroups, toNames(groups)) });
  return new Host(properties, {
    ...variableMethods(scope),
    setAssignee: (person = null) => void taskHandle(scope, task).setAssignee(toText(person)),
    setName: (name = null) => (mayQuoteHidden(scope, task) ? undefined : edit(scope, task, { name: toText(name) })),
    setDescription: (text = null) => edit(scope, task, { description: toText(text) }),
    setPriority: (priority = null) => edit(scope, task, { priority: Number(BigInt.asIntN(32, toLong(priority))) }),
    addCandidateUser: addUsers,
    addCandidateUsers: addUsers,
    addCandidateGroup: addGroups,
    addCandidateGroups: addGroups,
  });
}
