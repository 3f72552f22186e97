import { once } from 'node:events';
import { type ProcessGroup, startProcessGroup } from '../process/group.ts';
import { createUnavailableError, type Programs } from './programs.ts';

/** Relays the runtime's HTTP and SOCKS ports to its proxy, prints its pid once they listen, and waits for stdin. */
const HOLDER_SCRIPT = `for port in 3128 1080; do
  "$SOCAT" TCP4-LISTEN:$port,fork,reuseaddr,backlog=4096 "UNIX-CONNECT:$SOCKET" 2>/dev/null &
  "$SOCAT" -u /dev/null TCP4:127.0.0.1:$port,retry=3000,interval=0.01 || exit
done
echo $$; read`;

const BWRAP_INVOCATION = /((?:'[^']*'|\S+) --new-session --die-with-parent) --unshare-net /;

/**
 * A Linux network namespace with only a loopback interface. The runtime gives each command its own, in which it could not
 * reach the server that a background job runs.
 */
export class SharedNetwork {
  readonly #holder: ProcessGroup;
  readonly #pid: number;

  static async create({ bwrap = '', socat, bash }: Programs, proxySocketPath: string): Promise<SharedNetwork> {
    const flags = ['--die-with-parent', '--unshare-user', '--unshare-net', '--dev-bind', '/', '/'];
    const env = { SOCAT: socat, SOCKET: proxySocketPath };
    const holder = await startProcessGroup(bwrap, [...flags, bash, '-c', HOLDER_SCRIPT], { cwd: '/', env });
    let stderr = '';
    holder.child.stderr.on('data', (chunk) => (stderr += chunk));
    const output = await Promise.race([once(holder.child.stdout, 'data'), holder.finished]);
    if (!output) throw createUnavailableError(stderr.trim());
    holder.unref();
    return new SharedNetwork(holder, Number(output[0]));
  }

  private constructor(holder: ProcessGroup, pid: number) {
    this.#holder = holder;
    this.#pid = pid;
  }

  /**
   * Changes a command line of the runtime to run in this namespace, through the program in `$KEELSON_NSENTER`. If that is
   * not possible, the command keeps a namespace of its own.
   */
  join(commandLine: string): string {
    const { exitCode, signalCode } = this.#holder.child;
    if (exitCode !== null || signalCode !== null) return commandLine;
    const prefix = `"$KEELSON_NSENTER" --target ${this.#pid} --user --net --preserve-credentials`;
    return commandLine.replace(BWRAP_INVOCATION, (_, invocation) => `${prefix} ${invocation} `);
  }

  close(): Promise<void> {
    return this.#holder.stop();
  }
}
