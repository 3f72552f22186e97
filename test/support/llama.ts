import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { findFreePort, findProgram } from './programs.ts';

/** The path of `llama-server`, or `undefined`. Use it as `describe.skipIf(!llamaServer)`. */
export const llamaServer = findProgram('llama-server');

/** Starts a real llama-server with a model named "tiny". Each byte of a prompt is one token. */
export async function startLlama({ contextWindow = 8192, extraFlags = [] } = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'keelson-llama-'));
  const model = join(directory, 'tiny.gguf');
  execFileSync(process.execPath, [fileURLToPath(new URL('tiny-gguf.mjs', import.meta.url)), model]);
  const port = await findFreePort();
  const flags = `--alias tiny --host 127.0.0.1 --port ${port} --jinja -c ${contextWindow} -np 1 -t 1 -n 1024 --offline --no-webui`;
  const child = spawn(llamaServer, ['-m', model, ...flags.split(' '), ...extraFlags], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(directory, { recursive: true, force: true });
  };

  const origin = `http://127.0.0.1:${port}`;
  for (let attempt = 0; attempt < 1000 && child.exitCode === null; attempt++) {
    const health = await fetch(`${origin}/health`).catch(() => undefined);
    if (health?.ok) return { baseURL: `${origin}/v1`, model: 'tiny', stop };
    await sleep(100);
  }
  await stop();
  throw new Error(`llama-server did not start. Run it manually with these flags: ${flags}`);
}
