import { notFound } from "next/navigation";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_lib/auth.ts";
import type { PageProps } from "@/app/_lib/page.ts";
import { DesignFrame } from "@/components/design/design-frame.tsx";
import { managesAny } from "@/server/platform/access.ts";

export const generateMetadata = async () => ({ title: (await getTranslations("design"))("title") });

export default async function DesignLayout({
  params,
  children,
}: Pick<PageProps<"id">, "params"> & { children: ReactNode }) {
  const { id } = await params;
  if (!managesAny(await requireViewer(`/design/${id}`))) notFound();
  return (
    <DesignFrame key={id} draftId={id}>
      {children}
    </DesignFrame>
  );
}
