import type EventBus from "diagram-js/lib/core/EventBus";
import { type Moddle, type Part, tagOf } from "./moddle.ts";

type Generic = Part & { $descriptor: { ns: { uri: string } } };

/** What only one kind of task can carry. On another kind it would be idle, or refused. */
const ownedBy: Record<string, RegExp> = {
  userTask: /^(assignee|candidate\w+|taskListener|approvers|step|form\w*|dueDate|followUpDate|priority)$/,
  serviceTask: /^(component|type|topic|class|expression|delegateExpression|resultVariable\w*|field)$/,
};

/** bpmn-js copies only what it has a schema for. This makes pasting, and changing an element's type, keep the rest. */
function KeepExtensions(eventBus: EventBus, moddle: Moddle): void {
  const cloneOf = (part: Generic, $parent: Part): Part => {
    const clone = moddle.createAny(part.$type, part.$descriptor.ns.uri, { ...part, $parent });
    clone.$children = part.$children?.map((child) => cloneOf(child as Generic, clone));
    return clone;
  };
  const fits = (name: string, source: Part, target: Part) =>
    source.$type === target.$type || !ownedBy[tagOf(source)]?.test(name.replace(/^.*:/, ""));

  eventBus.on<{ sourceElement: Part; targetElement: Part }>(
    "moddleCopy.canCopyProperties",
    2000,
    ({ sourceElement, targetElement }) => {
      for (const [name, value] of Object.entries(sourceElement.$attrs ?? {}))
        if (!name.startsWith("xsi:") && fits(name, sourceElement, targetElement)) targetElement.set(name, value);
    },
  );
  eventBus.on<{ parent: Part; property?: Part; propertyName: string }>(
    "moddleCopy.canCopyProperty",
    2000,
    ({ parent, property, propertyName }) => {
      // A loop's collection and its output can be variables' names.
      if (/^loopData(In|Out)putRef$/.test(propertyName) && property)
        return moddle.create(property.$type, { id: property.id });
      if (!property?.$descriptor?.isGeneric) return undefined;
      const [source, target] = [property.$parent?.$parent, parent.$parent];
      return !source || !target || fits(property.$type, source, target) ? cloneOf(property as Generic, parent) : false;
    },
  );
}
KeepExtensions.$inject = ["eventBus", "moddle"];

export const keepExtensions = { __init__: [KeepExtensions] };
