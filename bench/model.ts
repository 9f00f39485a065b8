import { clerk, type Motion, votesNeeded } from "./workload.ts";

/** All that differs between the engines' models: how they spell variables and count a vote. */
interface Dialect {
  prefix: "camunda" | "flowable";
  people?: string;
  person?: string;
  listener: string;
  completion?: string;
  accepted: string;
}

const condition = (tag: string, text: string) =>
  `<${tag} xsi:type="tFormalExpression"><![CDATA[\${${text}}]]></${tag}>`;

function modelOf({ key }: Motion, dialect: Dialect): string {
  const { prefix, people = "users", person = "user", listener, completion, accepted } = dialect;
  return `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:flowable="http://flowable.org/bpmn"
    xmlns:countersign="urn:countersign:bpmn" id="sample" targetNamespace="urn:example">
  <process id="${key}" name="Sample budget" isExecutable="true" camunda:historyTimeToLive="365">
    <startEvent id="start" />
    <sequenceFlow id="toVote" sourceRef="start" targetRef="vote" />
    <userTask id="vote" name="Vote" ${prefix}:assignee="\${${person}}">
      <extensionElements>${listener}</extensionElements>
      <multiInstanceLoopCharacteristics ${prefix}:collection="\${${people}}" ${prefix}:elementVariable="user">
        ${completion ? condition("completionCondition", completion) : ""}
      </multiInstanceLoopCharacteristics>
    </userTask>
    <sequenceFlow id="toVerdict" sourceRef="vote" targetRef="verdict" />
    <exclusiveGateway id="verdict" default="toRefused" />
    <sequenceFlow id="toPay" sourceRef="verdict" targetRef="pay">${condition("conditionExpression", accepted)}</sequenceFlow>
    <sequenceFlow id="toRefused" sourceRef="verdict" targetRef="refused" />
    <userTask id="pay" name="Pay" ${prefix}:assignee="${clerk}" />
    <sequenceFlow id="toPaid" sourceRef="pay" targetRef="paid" />
    <endEvent id="paid" />
    <endEvent id="refused" />
  </process>
</definitions>`;
}

export function countersignModel(motion: Motion): string {
  const settings = `<countersign:settings>{"share":"${motion.percent}%"}</countersign:settings>`;
  return modelOf(motion, {
    prefix: "flowable",
    listener: `<countersign:taskListener event="complete" policy="percentage">${settings}</countersign:taskListener>`,
    accepted: "nextSeqId == 'accept'",
  });
}

/** The least that counts a vote in a Java engine: one counter, which starts at 0, and no class or script. */
export function peerModel(motion: Motion, prefix: Dialect["prefix"]): string {
  const needed = votesNeeded(motion);
  const count = "task.setVariable('approvals', approvals + (approved ? 1 : 0))";
  return modelOf(motion, {
    prefix,
    // Flowable's list is JSON, and an item of it would be written with its quotes.
    person: prefix === "flowable" ? "user.asText()" : "user",
    listener: `<${prefix}:taskListener event="complete" expression="\${${count}}" />`,
    completion: `approvals >= ${needed} || nrOfCompletedInstances - approvals > ${motion.members.length - needed}`,
    accepted: `approvals >= ${needed}`,
  });
}

/** bpmn-engine's expressions have no operators, so functions that it is given do the comparing. */
export function bpmnEngineModel(motion: Motion): string {
  return modelOf(motion, {
    prefix: "camunda",
    people: "environment.variables.users",
    listener: "",
    completion: "environment.services.isDecided()",
    accepted: "environment.services.isAccepted()",
  });
}

/** Everyone on a list completes a task, and nothing is counted. */
export const plainLoopModel = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:flowable="http://flowable.org/bpmn" id="sample" targetNamespace="urn:example">
  <process id="notice" name="Sample notice" isExecutable="true">
    <startEvent id="start" />
    <sequenceFlow id="toRead" sourceRef="start" targetRef="read" />
    <userTask id="read" name="Read" flowable:assignee="\${user}">
      <multiInstanceLoopCharacteristics flowable:collection="\${users}" flowable:elementVariable="user" />
    </userTask>
    <sequenceFlow id="toEnd" sourceRef="read" targetRef="end" />
    <endEvent id="end" />
  </process>
</definitions>`;
