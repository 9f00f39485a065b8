import type { ReactNode } from "react";
import { StepEdits } from "@/components/policy/step-edits.tsx";

export default function ProcessLayout({ children }: { children: ReactNode }) {
  return <StepEdits>{children}</StepEdits>;
}
