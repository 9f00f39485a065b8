// Writes a tree of `random-models.js` as a file: by hand in BPMN, or through the builder's cards.
import { blankApproval, blankDesign, blankHandling } from "../../../../authoring/cards/blanks.ts";
import { writeDesign } from "../../../../authoring/cards/write/write.ts";
import {
  element,
  end,
  exclusive,
  executionListener,
  extensions,
  field,
  form,
  parallel,
  policy,
  serviceTask,
  stepSettings,
  userTask,
} from "../../../support/models.js";
import {
  call,
  file,
  inclusive,
  parameters,
  passIn,
  passOut,
  process,
  subProcess,
  text,
} from "../../elements/drawing.js";
import { assign, script } from "../../logic/plant.js";
import { fields } from "./random-models.js";

const types = { amount: "integer", kind: "text", note: "text", buyers: "people" };
const formFields = fields.map((name) => ({ name, label: name, type: types[name] }));
const policies = { all: ["all-pass", {}], one: ["count", { count: 1 }], half: ["percentage", { share: "1/2" }] };

const settingsOf = ({ editable, guards, keepsVotes = false }) => ({
  fields: editable.map((name) => ({ name, access: "editable" })),
  keepsVotes,
  ...(guards && { guards }),
});

function expressionOf({ on, atLeast, is, read, isNegated, and }) {
  const value = read === "getVariable" ? `execution.getVariable('${on}')` : on;
  return atLeast
    ? `${value} >= ${atLeast}`
    : is
      ? `${value} == '${is}'`
      : `${isNegated ? "!" : ""}${value}${and ? ` && ${expressionOf(and)}` : ""}`;
}

function approvalOf(node) {
  const { id, style, who, sequential, onReject, isAsync } = node;
  const rejectionEndsRequest = { ends: true, advice: false }[onReject];
  const answer =
    style === "policy" ? policy(...policies[node.needs], { rejectionEndsRequest }) : field("approved", "boolean");
  const settings = extensions(answer, stepSettings(settingsOf(node)));
  const written = (list) => (style === "plain" ? `'${list[0]}'` : `staff.named('${list.join(" ")}')`);
  const chosen = {
    list: () => written(who.list),
    rule: () => `${expressionOf(who.rule)} ? ${written(who.list)} : ${written(who.otherwise)}`,
    buyers: () => "buyers",
  }[who.by]();
  const attributes = { "flowable:async": isAsync || undefined };
  if (style === "plain") return userTask(id, `\${${chosen}}`, attributes, settings);
  const each = { isSequential: sequential, "flowable:collection": `\${${chosen}}`, "flowable:elementVariable": "user" };
  return userTask(id, "${user}", attributes, settings, element("multiInstanceLoopCharacteristics", each));
}

function derivationOf({ id, rule, target, by, isAsync }, value = expressionOf(rule)) {
  const sets = `execution.setVariable('${target}', ${value})`;
  const xml = {
    expression: () => serviceTask(id, `\${${sets}}`),
    listener: () => element("task", { id }, extensions(executionListener("end", `\${${sets}}`))),
    assignment: () => assign(id, { [target]: `\${${value}}` }),
    script: () => script(id, sets),
    mapping: () => element("task", { id }, parameters({ outputs: { [target]: `\${${value.replace("&&", "and")}}` } })),
  }[by]();
  return isAsync ? xml.replace(" id=", ' flowable:async="true" id=') : xml;
}

function asBpmn(key, model) {
  const called = [];
  let flows = 0;

  /** The parts of a process or a subprocess. A `way` is a flow that has no target yet. */
  function scope(id, nodes, { ends, hasForm }) {
    const initiator = id === key ? "initiator" : undefined;
    const begin = { id: `${id}Start`, "flowable:initiator": initiator };
    const parts = [element("startEvent", begin, hasForm && extensions(form(...formFields)))];
    const link = ({ from, when, id = `flow${flows++}` }, to) =>
      parts.push(
        element(
          "sequenceFlow",
          { id, sourceRef: from, targetRef: to },
          when && text("conditionExpression", `\${${when}}`),
        ),
      );
    function add(way, xml) {
      const [, id] = / id="([^"]+)"/.exec(xml);
      parts.push(xml);
      link(way, id);
      return { from: id };
    }
    const all = (way, nodes) => nodes.reduce(draw, way);

    function branching(way, id, yes) {
      const { from } = add(way, exclusive(`${id}Gate`));
      return [
        { from, when: yes },
        { from, when: yes.includes("==") ? yes.replace("accept", "reject") : `!${yes}` },
      ];
    }
    const verdict = (way, node) =>
      branching(add(way, approvalOf(node)), node.id, node.style === "policy" ? "nextSeqId == 'accept'" : "approved");

    function draw(way, node) {
      const { id, type } = node;
      switch (type) {
        case "approval": {
          if (node.onReject !== "gateway") return add(way, approvalOf(node));
          const [yes, no] = verdict(way, node);
          add(no, end(`${id}No`));
          return yes;
        }
        case "handling":
          return add(way, userTask(id, node.holder, {}, extensions(stepSettings(settingsOf(node)))));
        case "derive":
          return add(way, derivationOf(node));
        case "sum": {
          const asked = add(way, userTask(id, node.holder, {}, extensions(field(`${id}Extra`, "long"))));
          return add(asked, derivationOf({ id: `${id}Add`, target: "amount", by: node.by }, `amount + ${id}Extra`));
        }
        case "write": {
          const attributes = { "flowable:async": node.isAsync, "countersign:repeatable": node.isRepeatable };
          return add(way, serviceTask(id, node.readsAmount ? "Pay" : "Book", attributes));
        }
        case "question": {
          const asked = add(way, userTask(id, node.holder, {}, extensions(field(`${id}Fine`, "boolean"))));
          const [yes, no] = branching(asked, id, `${id}Fine`);
          add(no, end(`${id}No`, node.otherEnd));
          return yes;
        }
        case "subprocess":
          return add(way, subProcess(id, scope(id, node.nodes, {})));
        case "call": {
          called.push(process(`${key}-${id}`, scope(id, node.nodes, { hasForm: true })));
          const given = [...fields, "initiator"].map((name) => passIn({ source: name, target: name }));
          const back = node.givesAmount && passOut({ source: "amount", target: "amount" });
          return add(way, call(id, `${key}-${id}`, {}, extensions(given, back)));
        }
        case "rework": {
          const [yes, no] = verdict(all(add(way, exclusive(id)), node.nodes), node.judge);
          const own = extensions(node.mayGiveUp && field(`${id}Again`, "boolean"), stepSettings(settingsOf(node)));
          const amended = add(no, userTask(`${id}Amend`, "${initiator}", {}, own));
          const [again, givenUp] = node.mayGiveUp ? branching(amended, id, `${id}Again`) : [amended];
          link(again, id);
          if (givenUp) add(givenUp, end(`${id}No`));
          return yes;
        }
        default: {
          const gateway = { exclusive, inclusive, parallel }[type];
          const { from } = add(way, gateway(id, `${id}Else`));
          parts.push(gateway(`${id}Join`));
          for (const [index, { rule, nodes, ends }] of node.branches.entries()) {
            const last = all({ from, when: rule && expressionOf(rule) }, nodes);
            if (ends) add(last, end(`${id}End${index}`, ends));
            else link(last, `${id}Join`);
          }
          if (node.otherwise) link(all({ from, id: `${id}Else` }, node.otherwise), `${id}Join`);
          return { from: `${id}Join` };
        }
      }
    }
    add(all({ from: begin.id }, nodes), end(`${id}End`, ends));
    return parts;
  }
  const main = process(key, scope(key, model.nodes, { ends: model.ends, hasForm: true }));
  return file(main, ...called);
}

function cardOf(node) {
  const { id, type } = node;
  const step = (blank) => ({ ...blank, id, settings: { ...blank.settings, ...settingsOf(node) } });
  const clauseOf = ({ on, atLeast, is }) => ({
    field: on,
    test: is ? "equals" : "at-least",
    value: is ?? `${atLeast}`,
  });
  if (type === "handling") return { ...step(blankHandling(id)), holders: [{ kind: "person", id: node.holder }] };
  if (type === "derive") {
    const outputs = [{ name: node.target, value: `\${${expressionOf(node.rule)}}` }];
    return { kind: "component", id, name: id, settings: { type: "assign", outputs } };
  }
  if (type === "approval") {
    const [policy, policySettings] = policies[node.needs];
    const listed = node.who.list.map((id) => ({ kind: "person", id }));
    const approvers = node.who.by === "buyers" ? [{ kind: "field", id: "buyers" }] : listed;
    return { ...step(blankApproval(id)), approvers, policy, policySettings, sequential: node.sequential };
  }
  const branches = [...node.branches, ...(node.otherwise ? [{ nodes: node.otherwise }] : [])].map(
    ({ rule, nodes, ends }, index) => ({
      ...{ id: `${id}Branch${index}`, name: "", rule: rule ? [[clauseOf(rule)]] : [], cards: nodes.map(cardOf) },
      ...(ends && { ends }),
    }),
  );
  return { kind: type === "parallel" ? "parallel" : "condition", id, name: "", branches };
}

export const drawn = (key, model) =>
  model.isCards
    ? writeDesign({ ...blankDesign(key), key, fields: formFields, cards: model.nodes.map(cardOf) })
    : asBpmn(key, model);
