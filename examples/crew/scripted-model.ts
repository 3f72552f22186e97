// A plugin with a scripted provider. Its responses are templates, filled with real tool results.
import { type CompletionRequest, textOf } from 'keelson';
import { type ScriptedReply, scripted } from 'keelson/testing';

function describePackage(path: string, manifest: string | undefined): ScriptedReply {
  if (!manifest) return { toolCalls: [{ name: 'read_file', arguments: { path } }] };
  const { name, description, dependencies = {} } = JSON.parse(manifest);
  const libraries = Object.keys(dependencies).filter((library) => !library.startsWith('@keelson/'));
  return {
    text: `${name}: ${description.replace('Keelson: ', '')}. It needs ${libraries.join(', ') || 'no library'}.`,
  };
}

/** The first draft has no title, so that the critic sends it back. */
function writeTour(prompt: string): ScriptedReply {
  const descriptions: string[] = JSON.parse(/^\[.*\]$/m.exec(prompt)?.[0] ?? '[]');
  const title = prompt.includes('Feedback from critic') ? `# A tour of ${descriptions.length} packages\n\n` : '';
  return { text: title + descriptions.map((description) => `- ${description}\n`).join('') };
}

function reviewTour(prompt: string): ScriptedReply {
  const approved = prompt.includes('# A tour');
  return { text: JSON.stringify({ approved, comment: approved ? 'Ready.' : 'Add a title.' }) };
}

function createResponse({ system = '', messages }: CompletionRequest): ScriptedReply {
  const path = /Read (\S+\/package\.json)/.exec(system)?.[1];
  if (path) return describePackage(path, messages.find((message) => message.role === 'tool')?.content);
  const prompt = messages.map(textOf).join('\n');
  return system.includes('You are a critic') ? reviewTour(prompt) : writeTour(prompt);
}

// The delay between words keeps the live progress display visible.
export const providers = { scripted: scripted((request) => ({ ...createResponse(request), delayMs: 5 })) };
