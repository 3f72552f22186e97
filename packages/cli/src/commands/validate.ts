import { getErrorMessage } from '@keelson/core/extend';
import { Crew, formatProblem } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { describeControlFlow } from '../node-labels.ts';
import { loadProject, type ProjectFlags } from '../project.ts';
import { printStderr, printStdout } from '../terminal/output.ts';

export async function runValidateCommand(file: string | undefined, flags: ProjectFlags): Promise<number> {
  const { config, extensions } = await loadProject(file, flags);
  // A problem in the environment, such as a missing API key, does not make the file invalid.
  for (const warning of config.warnings) printStderr(formatProblem(warning, 'warning: '));
  if (config.unsetVariables.length === 0) {
    await new Crew(config, extensions)
      .check()
      .catch((error) => printStderr(`${config.file}: warning: ${getErrorMessage(error)}`));
  }
  const waveLines = config.waves.map((ids, i) => `Wave ${i + 1}: ${ids.join(', ')}\n`);
  const nodeLines = config.nodes.values().flatMap((node) => {
    const { repeat } = node.settings;
    const loop = repeat ? [`repeats from ${repeat.from ?? node.id}, at most ${repeat.max_iterations} times`] : [];
    const notes = [...(node.kind === 'agent' ? [] : [`${node.kind} step`]), ...describeControlFlow(node), ...loop];
    return notes.length > 0 ? [`  ${node.id}: ${notes.join('; ')}\n`] : [];
  });
  printStdout(`${config.file} is valid.\n${[...waveLines, ...nodeLines].join('')}`);
  return EXIT.ok;
}
