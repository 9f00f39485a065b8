import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css";
import { ActionIcon, Stack } from "@mantine/core";
import { IconFocusCentered, IconMinus, IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useEffect } from "react";
import { Notice } from "../common/notice.tsx";
import { useQuery } from "../common/use-query.ts";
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
  const controls = [
    { label: t("diagram.zoomOut"), Icon: IconMinus, onClick: () => zoom(0.8) },
    { label: t("diagram.fit"), Icon: IconFocusCentered, onClick: () => modeler && showAll(modeler) },
    { label: t("diagram.zoomIn"), Icon: IconPlus, onClick: () => zoom(1.25) },
  ];
  return (
    <div className={classes.editor}>
      <div className={classes.drawing}>
        <div ref={container} className={classes.canvas} />
        <ActionIcon.Group className={classes.controls}>
          {controls.map(({ label, Icon, onClick }) => (
            <ActionIcon key={label} variant="default" aria-label={label} onClick={onClick}>
              <Icon size={15} />
            </ActionIcon>
          ))}
        </ActionIcon.Group>
      </div>
      <Stack component="aside" gap={0} className={classes.panel} aria-label={t("editor.properties")}>
        {error && <Notice tone="red">{t("editor.cannotOpen", { reason: error })}</Notice>}
        {writer && <Panel writer={writer} openings={openings} />}
      </Stack>
    </div>
  );
}
