import { Component, type ReactNode } from "react";

/** A file's JSON can have any shape. Inputs that cannot show it must not take the page, and its unsaved work, with them. */
export class Guard extends Component<{ fallback: ReactNode; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    return this.state.hasFailed ? this.props.fallback : this.props.children;
  }
}
