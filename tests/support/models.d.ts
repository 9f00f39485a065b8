// What the benchmark, which is typed, uses of models.js.
type Attributes = Record<string, string | number | boolean | undefined>;
type Children = (string | string[])[];

export function element(tag: string, attributes?: Attributes, ...children: Children): string;
export function bpmn(process: Attributes, ...parts: Children): string;
export function extensions(...children: Children): string;
export function start(...fields: string[]): string;
export function end(): string;
export function chain(...ids: string[]): string[];
export function userTask(id: string, assignee?: string, attributes?: Attributes, ...children: Children): string;
export function step(id: string, listeners: string, options?: { name: string }): string;
export function policy(name: string, settings?: object, attributes?: Attributes): string;
export function approvers(...sources: string[]): string;
export function stepSettings(settings: object): string;
export function form(...fields: object[]): string;
export function serviceTask(id: string, implementation: string, attributes?: Attributes, ...children: Children): string;
export function externalTask(id: string, topic: string): string;
export function retryCycle(cycle: string): string;
export function catchEvent(id: string, definition: string): string;
export function loop(collection: string): string;
export function straight(process: string, ...elements: string[]): string;
