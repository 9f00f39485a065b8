import type { XmlElement } from "../../xml/document.ts";
import { attribute } from "../../xml/namespaces.ts";
import type { Countersign } from "../graph.ts";
import { type AttributeReader, isOurs, jsonIn, ourElement } from "./codec.ts";

export interface WrittenPolicy extends Pick<Countersign, "policy" | "accept" | "reject" | "rejectionEndsRequest"> {
  settings: unknown;
}

/** The values of `nextSeqId` after each verdict, unless the listener names others. */
export const defaultRoutes = { accept: "accept", reject: "reject" };

const name = "taskListener";
const event = "complete";
const settingsName = "settings";

/** `<countersign:taskListener policy="…">`, which makes a user task an approval. */
export const policyCodec = {
  name,
  event,
  is: (listener: XmlElement) => isOurs(name)(listener) && Boolean(attribute(listener, "policy")),
  settingsIn: (listener: XmlElement) => listener.children.find(isOurs(settingsName)),

  /** `settings` is undefined if they are no JSON. */
  read(listener: XmlElement, text: AttributeReader = attribute): WrittenPolicy {
    const settings = policyCodec.settingsIn(listener);
    const ending = text(listener, "rejectionEndsRequest");
    return {
      policy: text(listener, "policy") ?? "",
      settings: settings ? jsonIn(settings) : {},
      accept: text(listener, "accept") ?? defaultRoutes.accept,
      reject: text(listener, "reject") ?? defaultRoutes.reject,
      rejectionEndsRequest: ending === undefined ? undefined : ending !== "false",
    };
  },

  write(written: Omit<WrittenPolicy, keyof typeof defaultRoutes> & Partial<typeof defaultRoutes>) {
    const { policy, settings, rejectionEndsRequest } = written;
    const route = (verdict: "accept" | "reject") =>
      written[verdict] === defaultRoutes[verdict] ? undefined : written[verdict];
    const json = JSON.stringify(settings);
    const attributes = { event, policy, accept: route("accept"), reject: route("reject"), rejectionEndsRequest };
    return ourElement(name, attributes, [json !== "{}" && ourElement(settingsName, {}, json)]);
  },
};

/** Listener classes that Flowable projects write by hand, under any package, and the fields that each reads. */
const listenerClasses = new Map([
  ["AllPassTaskListener", { policy: "all-pass", fields: [] }],
  ["PercPassTaskListener", { policy: "percentage", fields: ["passPercent"] }],
  ["PercAndSpecPassTaskListener", { policy: "percentage-and-designated", fields: ["passPercent", "acceptAssignee"] }],
]);

/** The policy that a listener's Java class stands for. Such a listener is read, and never written. */
export const policyClassOf = (listener: XmlElement) =>
  listenerClasses.get(attribute(listener, "class")?.split(".").at(-1) ?? "");

export const isPolicyListener = (listener: XmlElement) => Boolean(policyClassOf(listener)) || policyCodec.is(listener);
