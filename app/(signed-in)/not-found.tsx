export { NotFound as default } from "@/components/common/not-found.tsx";
