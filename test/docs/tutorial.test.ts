import { expect, test } from 'vitest';
import { followTutorial } from './follow-tutorial.ts';
import { createProject, getSourceEnvironment } from './project.ts';

test("the tutorial's commands print the output that its page shows", { timeout: 300_000 }, async () => {
  using project = createProject();
  await expect(followTutorial(project.path, getSourceEnvironment(project.path))).resolves.toBeUndefined();
});
