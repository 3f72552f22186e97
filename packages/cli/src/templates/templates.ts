/** By file name. `agents.yaml` is the crew. */
type TemplateFiles = Readonly<Record<string, string>>;

const SCRIPTED_RUNTIME = `plugins: [./scripted-model.mjs]
runtime:
  llm_provider: scripted # canned replies; or openai, anthropic, gemini, ollama, ...
  model: scripted
`;

/** The module imports nothing, so that it runs in a directory where Keelson is not installed. */
const createScriptedModel = (
  body: string,
) => `// Canned replies, so that the crew runs without a key. For a real model, use --model provider/id, or edit agents.yaml.
function createReply(system, prompt) {
${body}
}

export const providers = {
  scripted: {
    model: { provider: 'scripted', id: 'scripted', supportsStructured: true },
    async complete({ system, messages }) {
      const reply = createReply(system, messages[0].content);
      const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
      return { message: { role: 'assistant', content }, finishReason: 'stop' };
    },
  },
};
`;

const RESEARCH: TemplateFiles = {
  'agents.yaml': `${SCRIPTED_RUNTIME}
inputs:
  topic: { type: string, default: message queues } # keelson run --set topic=...

agents:
  - id: planner
    role: Senior research analyst
    goal: List three questions about \${{ inputs.topic }}.
    output_schema:
      type: object
      properties:
        questions: { type: array, items: { type: string } }
      required: [questions]

  - id: researcher # runs once for each question
    role: researcher
    for_each: outputs.planner.questions
    goal: Answer \${{ item }}

  - id: writer
    role: writer
    goal: Write a briefing on \${{ inputs.topic }}.
    depends: [researcher]

  - id: critic # sends the writer back until it approves
    role: critic
    goal: Review the briefing.
    depends: [writer]
    output_schema: ./review.schema.json
    repeat: { from: writer, until: outputs.critic.approved, max_iterations: 3 }

output: writer
`,
  'review.schema.json': `{
  "type": "object",
  "properties": { "approved": { "type": "boolean" }, "comment": { "type": "string" } },
  "required": ["approved", "comment"]
}
`,
  'scripted-model.mjs':
    createScriptedModel(`  const [, topic] = /(?:questions about|briefing on) (.*)\\./.exec(system) ?? [];
  const [, question] = /Your goal: Answer (.*)/.exec(system) ?? [];
  if (question) return \`A scripted answer to "\${question}"\`;
  if (system.includes('List three questions'))
    return { questions: [\`Who needs \${topic}?\`, 'What does it cost?', 'What are the alternatives?'] };
  if (system.includes('Review the briefing'))
    return prompt.includes('Recommendation:')
      ? { approved: true, comment: 'Ready.' }
      : { approved: false, comment: 'End with a recommendation.' };
  const answers = JSON.parse(/^\\[.*\\]$/m.exec(prompt)[0]).map((answer) => \`- \${answer}\\n\`);
  const recommendation = prompt.includes('Feedback from critic') ? '\\nRecommendation: start small.\\n' : '';
  return \`# A briefing on \${topic}\\n\\n\${answers.join('')}\${recommendation}\`;`),
};

const TRIAGE: TemplateFiles = {
  'agents.yaml': `${SCRIPTED_RUNTIME}
inputs:
  ticket: { type: string, default: I was charged twice. } # keelson run --set ticket=@ticket.txt

task:
  input: \${{ inputs.ticket }}

agents:
  - id: triage
    role: Support lead
    goal: Classify the ticket.
    output_schema:
      type: object
      properties:
        team: { enum: [billing, technical] }
      required: [team]

  - id: billing # only one of these two runs
    role: Billing specialist
    goal: Reply to the customer.
    when: outputs.triage.team == "billing"

  - id: technical
    role: Support engineer
    goal: Reply to the customer.
    when: outputs.triage.team == "technical"
`,
  'scripted-model.mjs':
    createScriptedModel(`  if (system.includes('Classify')) return { team: /charge|invoice|refund/i.test(prompt) ? 'billing' : 'technical' };
  return \`A scripted reply from the \${system.includes('Billing') ? 'billing' : 'technical'} team to: \${prompt}\\n\`;`),
};

const PUBLISH: TemplateFiles = {
  'agents.yaml': `${SCRIPTED_RUNTIME}
inputs:
  product: { type: string, default: a faster search }
  review: { type: boolean, default: false } # keelson run --set review=true

agents:
  - id: writer
    role: writer
    goal: Announce \${{ inputs.product }}, in one paragraph.

steps:
  - id: review # the reason for a rejection goes back to the writer
    when: inputs.review
    approval:
      message: "Publish this?\\n\${{ outputs.writer }}"
    repeat: { from: writer, max_iterations: 3 }

  - id: publish
    depends: [review]
    run: tee announcement.md
    stdin: \${{ outputs.writer }}
`,
  'scripted-model.mjs': createScriptedModel(`  const [, product] = /Announce (.*), in one/.exec(system) ?? [];
  const [, feedback] = /## Feedback from review\\n\\n(.*)/s.exec(prompt) ?? [];
  return \`A scripted announcement of \${product}\${feedback ? \`, revised for: \${feedback}\` : '.'}\\n\`;`),
};

const STEPS: TemplateFiles = {
  'agents.yaml': `plugins: [./functions.mjs]

inputs:
  files: { type: array, items: { type: string }, default: [agents.yaml, functions.mjs] }

steps: # a file of steps alone needs no model
  - id: count
    for_each: inputs.files
    run: wc -l < "$FILE"
    env:
      FILE: \${{ item }}
    idempotent: true

  - id: total
    depends: [count]
    function: sumLines
    idempotent: true
    fail_if: outputs.total.lines == 0
`,
  'functions.mjs': `export const functions = {
  sumLines: ({ outputs }) => ({ lines: outputs.count.reduce((sum, { stdout }) => sum + Number(stdout), 0) }),
};
`,
};

export const TEMPLATES = new Map(
  Object.entries({ research: RESEARCH, triage: TRIAGE, publish: PUBLISH, steps: STEPS }),
);
