import { Component, type ReactNode, Suspense } from "react";

interface Props {
  loading?: ReactNode;
  failed?: (error: Error) => ReactNode;
  children: ReactNode;
}

/** Keeps a part that is still downloading, or has crashed, from taking the rest of the page with it. */
export class Boundary extends Component<Props, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    const { loading, failed, children } = this.props;
    return this.state.error ? failed?.(this.state.error) : <Suspense fallback={loading}>{children}</Suspense>;
  }
}
