import type Modeler from "bpmn-js/lib/Modeler";
import type { Element } from "bpmn-js/lib/model/Types";
import { useMessages } from "next-intl";
import { useEffect, useEffectEvent, useReducer, useRef, useState } from "react";
import { useDesign } from "../design/use-design.ts";
import { type OpenFile, openFile, saveFile } from "./canvas/file.ts";
import { createModeler, service } from "./canvas/modeler.ts";
import { showAll } from "./canvas/view.ts";
import { Writer } from "./canvas/writer.ts";

/** Keeps a bpmn-js modeler and the draft's XML in step, whichever of them changes. */
export function useModeler() {
  const messages: Record<string, string> = useMessages().bpmn;
  const wordFor = useEffectEvent((key: string) => messages[key]);
  const { draft, xml, edit } = useDesign();
  const container = useRef<HTMLDivElement>(null);
  const [modeler, setModeler] = useState<Modeler>();
  /** `openings` counts the times that the XML came from elsewhere, such as from an undo. */
  const [opened, setOpened] = useState<{ file: OpenFile; openings: number } | { error: string }>();
  const [changes, changed] = useReducer((count: number) => count + 1, 0);
  const sync = useRef({ shown: "", queue: Promise.resolve(), group: undefined as string | undefined, openings: 0 });
  const isBehind = useRef(false);

  const save = useEffectEvent(async (from: Modeler) => {
    const { group } = sync.current;
    sync.current.group = undefined;
    const saved = await saveFile(from);
    // The drawing is still of an earlier file, which must not be saved over the one that replaced it.
    if (isBehind.current) return;
    sync.current.shown = saved;
    edit({ xml: saved }, group);
  });

  useEffect(() => {
    if (!container.current) return;
    const created = createModeler(container.current, (template, values = {}) => {
      const key = template.toLowerCase().replace(/\W+/g, "-").replace(/-$/, "");
      return (wordFor(key) ?? template).replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? "");
    });
    let isPending = false;
    created.on("commandStack.changed", ({ trigger }: { trigger: string }) => {
      if (trigger === "clear" || isPending) return;
      // One input can make several commands, and they are one edit.
      isPending = true;
      queueMicrotask(() => {
        isPending = false;
        void save(created);
      });
    });
    created.on(["selection.changed", "elements.changed", "root.set"], changed);
    sync.current.shown = "";
    setModeler(created);
    return () => {
      setOpened(undefined);
      created.destroy();
    };
  }, []);

  const key = draft.process?.key;
  useEffect(() => {
    if (!modeler || xml === sync.current.shown) return;
    const isFirst = !sync.current.shown;
    sync.current.shown = xml;
    isBehind.current = true;
    const open = async () => {
      if (xml !== sync.current.shown) return;
      const restore = isFirst ? () => showAll(modeler, { legible: true }) : rememberView(modeler);
      const file = await openFile(modeler, xml, key);
      isBehind.current = xml !== sync.current.shown;
      restore();
      setOpened({ file, openings: ++sync.current.openings });
    };
    sync.current.queue = sync.current.queue.then(open).catch((error: Error) => setOpened({ error: error.message }));
  }, [modeler, xml, key]);

  if (!modeler || !opened || "error" in opened)
    return { container, error: opened && "error" in opened ? opened.error : undefined };
  const [selected, another] = service(modeler, "selection").get() as Element[];
  const element =
    selected && !another ? (selected.labelTarget ?? selected) : service(modeler, "canvas").getRootElement();
  const writer = new Writer(modeler, opened.file, element as Element, (group) => {
    sync.current.group = group;
  });
  return { container, writer, openings: opened.openings, changes };
}

function rememberView(modeler: Modeler): () => void {
  const [canvas, selection, registry] = [
    service(modeler, "canvas"),
    service(modeler, "selection"),
    service(modeler, "elementRegistry"),
  ];
  const [root, viewbox, selected] = [canvas.getRootElement().id, canvas.viewbox(), selection.get()];
  return () => {
    const plane = canvas.findRoot(root);
    if (plane) canvas.setRootElement(plane);
    canvas.viewbox(viewbox);
    selection.select(selected.flatMap(({ id }) => registry.get(id) ?? []));
  };
}
