import { Component, type ReactNode } from "react";

interface Props {
  failed?: (error: Error) => ReactNode;
  children: ReactNode;
}

/** Keeps a part that has crashed, or could not be downloaded, from taking the rest of the page with it. */
export class Boundary extends Component<Props, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    const { failed, children } = this.props;
    return this.state.error ? failed?.(this.state.error) : children;
  }
}
