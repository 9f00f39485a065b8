import { NotFound } from "@/components/common/not-found.tsx";

export default function NotFoundPage() {
  return (
    <main>
      <NotFound />
    </main>
  );
}
