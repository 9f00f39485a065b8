import "@mantine/charts/styles.layer.css";
import { BarChart, type BarChartProps } from "@mantine/charts";
import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "../common/page.tsx";
import classes from "./reports.module.css";

interface ChartCardProps {
  title: string;
  note: string;
  /** Shown instead while there is nothing to draw. */
  empty: string | false;
  /** Each row of `data` has a `label`. */
  chart: Omit<BarChartProps, "dataKey">;
  /** The same figures, for those who cannot see the chart or want them exact. */
  table: ReactNode;
}

const mostBars = 10;
/** A Chinese character takes the room of two letters. */
function shortened(label: string): string {
  const most = /\p{Script=Han}/u.test(label) ? 10 : 20;
  const letters = [...label];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : label;
}

/** A bar's label, and under it whatever follows a line break. The axis supplies the props, and measures it by its class. */
function Name({
  x,
  y,
  className,
  payload,
}: {
  x?: number;
  y?: number;
  className?: string;
  payload?: { value: string };
}) {
  const [name = "", note] = payload?.value.split("\n") ?? [];
  return (
    <text x={x} y={y} className={className} textAnchor="end" fill="var(--text)">
      <tspan dy={note ? -2 : 4}>{shortened(name)}</tspan>
      {note && (
        <tspan x={x} dy="1.2em" fontSize="0.6875rem" fill="var(--quiet)">
          {shortened(note)}
        </tspan>
      )}
    </text>
  );
}

export function ChartCard({ title, note, empty, chart, table }: ChartCardProps) {
  const t = useTranslations("reports");
  const isRanking = chart.orientation === "vertical";
  const data = isRanking ? chart.data.slice(0, mostBars) : chart.data;
  const counting = { allowDecimals: false };
  const axes: Partial<BarChartProps> = isRanking
    ? {
        h: Math.max(150, 70 + data.length * 32),
        gridAxis: "y",
        xAxisProps: counting,
        yAxisProps: { width: "auto", interval: 0, tick: <Name /> },
      }
    : {
        h: 250,
        xAxisProps: { interval: "equidistantPreserveStart", minTickGap: 16 },
        yAxisProps: { ...counting, width: "auto" },
      };
  return (
    <Card title={title}>
      <Text c="dimmed" fz={13} mt={-8} mb="sm">
        {empty || note} {data.length < chart.data.length && t("firstRows", { count: mostBars })}
      </Text>
      {!empty && (
        <>
          <div className={classes.chart} aria-hidden>
            <BarChart
              {...axes}
              withLegend={chart.series.length > 1}
              {...chart}
              {...{ data, dataKey: "label", maxBarWidth: 22, tickLine: "none", accessibilityLayer: false }}
              textColor="var(--quiet)"
              gridColor="var(--line)"
            />
          </div>
          <details className={classes.figures}>
            <summary>{t("asTable")}</summary>
            {table}
          </details>
        </>
      )}
    </Card>
  );
}
