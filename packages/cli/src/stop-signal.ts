import { convertProcessSignalToExitCode } from 'node:util';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Until it is disposed, aborts `signal` at the first SIGINT or SIGTERM, and exits the process at the second. */
export class StopSignal implements Disposable {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  constructor() {
    for (const name of STOP_SIGNALS) process.on(name, this.handleSignal);
  }

  /** The exit code of the first signal, if there was one. */
  get exitCode(): number | undefined {
    return this.signal.reason;
  }

  readonly handleSignal = (name: (typeof STOP_SIGNALS)[number]): void => {
    if (this.signal.aborted) process.exit(this.exitCode);
    this.#controller.abort(convertProcessSignalToExitCode(name));
  };

  [Symbol.dispose](): void {
    for (const name of STOP_SIGNALS) process.off(name, this.handleSignal);
  }
}
