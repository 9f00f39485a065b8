import {
  IconBeach,
  IconBox,
  IconBuilding,
  IconCar,
  IconCash,
  IconChartBar,
  IconClock,
  IconCreditCard,
  IconDeviceLaptop,
  IconFileText,
  IconKey,
  IconPlane,
  IconReceipt,
  IconRubberStamp,
  IconScale,
  IconSchool,
  IconShoppingCart,
  IconSignature,
  IconTool,
  IconUsers,
} from "@tabler/icons-react";
import type { ProcessIcon as IconName } from "@/common/catalogue.ts";
import { colourOf } from "../common/person.tsx";
import classes from "./catalogue.module.css";

const icons: Record<IconName, typeof IconFileText> = {
  file: IconFileText,
  receipt: IconReceipt,
  cart: IconShoppingCart,
  money: IconCash,
  card: IconCreditCard,
  chart: IconChartBar,
  contract: IconSignature,
  stamp: IconRubberStamp,
  scales: IconScale,
  beach: IconBeach,
  clock: IconClock,
  plane: IconPlane,
  car: IconCar,
  people: IconUsers,
  school: IconSchool,
  laptop: IconDeviceLaptop,
  key: IconKey,
  tool: IconTool,
  box: IconBox,
  building: IconBuilding,
};

/** Each icon has its colour. Processes that keep the default one are told apart by a colour from their `id`. */
export function ProcessIcon({ icon, id = "", size = 42 }: { icon: IconName; id?: string; size?: number }) {
  const Icon = icons[icon];
  const background = colourOf(icon === "file" ? id : icon);
  return (
    <span className={classes.icon} style={{ background, width: size, height: size }}>
      <Icon size={Math.round(size * 0.54)} stroke={1.7} aria-hidden />
    </span>
  );
}
