import { join } from 'node:path';
import { scripted } from 'keelson/testing';
import { expect } from 'vitest';
import { createTempDirectory } from './crew.ts';

/** Writes a crew that maps over an included file, which has a loop that a gate ends. */
export const writeNestedCrew = (runtime = '') =>
  join(
    createTempDirectory({
      'agents.yaml': `runtime: { llm_provider: test, model: test${runtime} }
inputs: { run: { type: string } }
steps:
  - id: chapters
    for_each: [a, b]
    workflow: ./chapter.yaml
    with: { name: "\${{ inputs.run }} \${{ item }}" }
  - { id: publish, depends: [chapters], function: publish }
`,
      'chapter.yaml': `inputs: { name: { type: string } }
agents:
  - { id: writer, role: writer, goal: "\${{ inputs.name }} write \${{ iteration }}" }
steps:
  - { id: save, depends: [writer], function: save }
  - id: review
    depends: [save]
    approval: { message: "\${{ outputs.writer }}" }
    repeat: { from: writer, max_iterations: 2 }
output: writer
`,
    }),
    'agents.yaml',
  );

/** Records each piece of work under its run, with whether its result was stored before it started. */
export function createWorkRecorder() {
  const records = new Map();
  const getRecord = (run) => records.getOrInsertComputed(run, () => ({ work: [], approvals: [] }));
  const recordWork = (text) => {
    const [run, ...words] = text.split(' ');
    getRecord(run).work.push(words.join(' '));
    return text;
  };
  return {
    getRecord,
    extensions: {
      providers: { test: scripted(({ system }) => recordWork(/Your goal: (.*)/.exec(system)[1])) },
      functions: {
        save: ({ inputs, iteration }) => recordWork(`${inputs.name} save ${iteration}`),
        publish: ({ inputs, outputs }) => recordWork(`${inputs.run} publish`) && outputs.chapters,
      },
    },
    /** Rejects each first draft, and approves everything else. */
    decideApproval(run, approval) {
      getRecord(run).approvals.push(approval);
      return approval.kind === 'step' || approval.call.arguments.message.endsWith('2');
    },
  };
}

const WORK_BY_KEY = new Map([
  ...['a', 'b'].flatMap((item, i) =>
    [1, 2].flatMap((iteration) =>
      ['write', 'save'].map((verb) => [
        `chapters[${i}]/${verb === 'write' ? 'writer' : verb}${iteration > 1 ? '#2' : ''}`,
        `${item} ${verb} ${iteration}`,
      ]),
    ),
  ),
  ['publish', 'publish'],
]);

/** `finishedKeys` are the checkpoints that had an output when the process was killed. */
export function expectNoRepeatedWork({ work, approvals }, finishedKeys, result, run) {
  expect(result.outputs.publish).toEqual([`${run} a write 2`, `${run} b write 2`]);
  for (const [key, name] of WORK_BY_KEY) {
    const count = work.filter((other) => other === name).length;
    const wasApproved = approvals.some(({ kind, agent }) => kind === 'step' && agent === key.replace('#2', ''));
    const mayRepeat = !finishedKeys.includes(key) && (name.includes('write') || wasApproved);
    expect(mayRepeat ? [1, 2] : [1], `${run}: ${key}`).toContain(count);
  }
  // A gate keeps its approval id until it is decided.
  expect(new Set(approvals.filter(({ kind }) => kind === 'gate').map(({ id }) => id)).size).toBe(4);
}

export const listFinishedKeys = async (memory, scope) =>
  (await memory.list(scope)).filter(({ value }) => value.output !== undefined).map(({ key }) => key);
