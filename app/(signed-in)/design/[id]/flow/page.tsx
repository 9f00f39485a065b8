export { FlowTab as default } from "@/components/builder/flow/flow-tab.tsx";
