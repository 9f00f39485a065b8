import { ErrorText } from "@/components/common/error-text.tsx";
import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css";
import { Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useEffect } from "react";
import { Notice } from "../common/notice.tsx";
import { useQuery } from "../common/use-query.ts";
import { ZoomButtons } from "../common/zoom-buttons.tsx";
import { useDesign } from "../design/use-design.ts";
import { service } from "./canvas/modeler.ts";
import { reveal, showAll } from "./canvas/view.ts";
import classes from "./editor.module.css";
import { Panel } from "./panel/panel.tsx";
import { useMarks } from "./use-marks.ts";
import { useModeler } from "./use-modeler.ts";

export function DiagramEditor() {
  const t = useTranslations();
  const { findings, xml } = useDesign();
  const { container, writer, error, openings } = useModeler();
  const modeler = writer?.modeler;
  useMarks(modeler, findings, `${openings} ${xml}`);

  const query = useQuery();
  const [wanted, plain] = [query.get("element"), query.href({ element: null })];
  useEffect(() => {
    if (!modeler || !wanted) return;
    reveal(modeler, wanted);
    history.replaceState(null, "", plain);
  }, [modeler, wanted, plain]);

  const zoom = (factor: number) => {
    const canvas = modeler && service(modeler, "canvas");
    canvas?.zoom(canvas.zoom() * factor);
  };
  return (
    <div className={classes.editor}>
      <div className={classes.drawing}>
        <div ref={container} className={classes.canvas} />
        <ZoomButtons className={classes.controls} onZoom={zoom} onFit={() => modeler && showAll(modeler)} />
      </div>
      <Stack component="aside" gap={0} className={classes.panel} aria-label={t("editor.properties")}>
        {error && (
          <Notice tone="red">
            {t("editor.cannotOpen")}
            <ErrorText error={error} />
          </Notice>
        )}
        {writer && <Panel writer={writer} openings={openings} />}
      </Stack>
    </div>
  );
}
