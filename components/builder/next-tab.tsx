import { Button } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useDesign } from "../design/use-design.ts";

export function NextTab({ view }: { view: "form" | "flow" }) {
  const t = useTranslations("builder.next");
  const { draft } = useDesign();
  return (
    <Button
      component={Link}
      href={`/design/${draft.id}/${view}`}
      variant="default"
      w="fit-content"
      rightSection={<IconArrowRight size={16} />}
    >
      {t(view)}
    </Button>
  );
}
