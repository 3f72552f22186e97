// A standalone program: builds an agent, runs it `runs` times (default 1), prints the last response and exits.
// With `printsFirstDelta`, it also prints the first text delta as soon as it arrives.
import { createContender, PROMPT } from './contender.mjs';

const [contender, json] = process.argv.slice(2);
const params = JSON.parse(json);
const agent = await createContender(contender, params);

let responseText;
function onText(delta) {
  if (params.printsFirstDelta && !responseText) process.stdout.write(delta);
  responseText += delta;
}
for (let run = 0; run < (params.runs ?? 1); run++) {
  responseText = '';
  await agent.runTurn({ prompt: PROMPT, messages: [], onText });
}
process.stdout.write(responseText, () => process.exit());
