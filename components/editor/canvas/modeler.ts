import type ElementFactory from "bpmn-js/lib/features/modeling/ElementFactory";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import Modeler from "bpmn-js/lib/Modeler";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type AutoPlace from "diagram-js/lib/features/auto-place/AutoPlace";
import type Create from "diagram-js/lib/features/create/Create";
import type Keyboard from "diagram-js/lib/features/keyboard/Keyboard";
import { isRedo, isUndo } from "diagram-js/lib/features/keyboard/KeyboardUtil";
import type Overlays from "diagram-js/lib/features/overlays/Overlays";
import type Palette from "diagram-js/lib/features/palette/Palette";
import type PopupMenu from "diagram-js/lib/features/popup-menu/PopupMenu";
import type Selection from "diagram-js/lib/features/selection/Selection";
import { keepExtensions } from "./keep-extensions.ts";
import { keepOrder } from "./keep-order.ts";
import type { Moddle } from "./moddle.ts";

interface Services {
  autoPlace: AutoPlace;
  canvas: Canvas;
  create: Create;
  elementFactory: ElementFactory;
  elementRegistry: ElementRegistry;
  keyboard: Keyboard;
  moddle: Moddle;
  modeling: Modeling;
  overlays: Overlays;
  palette: Palette;
  popupMenu: PopupMenu;
  selection: Selection;
}

export const service = <Name extends keyof Services>(modeler: Modeler, name: Name) => modeler.get<Services[Name]>(name);

export type Translate = (template: string, values?: Record<string, string>) => string;

export function createModeler(container: HTMLElement, translate: Translate): Modeler {
  const modeler = new Modeler({
    container,
    additionalModules: [keepExtensions, keepOrder, { translate: ["value", translate] }],
    bpmnRenderer: {
      defaultFillColor: "var(--surface)",
      defaultStrokeColor: "var(--quiet)",
      defaultLabelColor: "var(--text)",
    },
  });
  // The draft has one history for all of its views, and the page's own keys reach that.
  service(modeler, "keyboard").addListener(5000, ({ keyEvent }) => isUndo(keyEvent) || isRedo(keyEvent) || undefined);

  const entryFor = (type: string, icon: string, title: string) => {
    const start = (event: Event) =>
      service(modeler, "create").start(event, service(modeler, "elementFactory").createShape({ type }));
    return {
      group: "activity",
      className: `bpmn-icon-${icon}`,
      title: translate(title),
      action: { click: start, dragstart: start },
    };
  };
  service(modeler, "palette").registerProvider(500, {
    getPaletteEntries: () => (entries) => {
      const { "create.task": _, "create.data-object": __, "create.data-store": ___, ...others } = entries;
      return {
        "create.user-task": entryFor("bpmn:UserTask", "user-task", "User task"),
        "create.service-task": entryFor("bpmn:ServiceTask", "service-task", "Service task"),
        ...others,
      };
    },
  });
  // The engine does not run these.
  service(modeler, "popupMenu").registerProvider("bpmn-replace", 500, {
    getPopupMenuEntries: () => (entries) =>
      Object.fromEntries(Object.entries(entries).filter(([id]) => !id.includes("ad-hoc"))),
  });
  return modeler;
}
