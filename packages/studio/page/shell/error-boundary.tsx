import { Component, type ReactNode } from 'react';
import { Screen } from '../ui/layout.tsx';
import { ErrorState } from '../ui/states.tsx';

/** Keeps the navigation usable when a screen throws, or when its code cannot be loaded. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Screen title="Error">
        <ErrorState error={this.state.error} onRetry={() => location.reload()} />
      </Screen>
    );
  }
}
