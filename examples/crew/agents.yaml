# yaml-language-server: $schema=../../packages/workflow/agents.schema.json
runtime:
  name: repository-tour
  llm_provider: scripted # from scripted-model.ts; --model provider/id replaces it
  model: scripted
  max_tokens: 2000

inputs:
  packages: { type: array, items: { type: string }, default: [core, providers, workflow, cli] }

task:
  input: What do these packages of the repository do, and which libraries do they need?

tools:
  - name: read_file
    base_dir: ../../packages

agents:
  - id: reader # a map: it runs once for each package
    role: researcher
    for_each: inputs.packages
    goal: Read ${{ item }}/package.json, and give its description and dependencies in one line.
    tools: [read_file]

  - id: writer
    role: writer
    goal: Write a short tour of the packages for a newcomer.
    depends: [reader]

  - id: critic # a loop: it sends the writer back with its comment
    role: critic
    depends: [writer]
    output_schema:
      type: object
      properties: { approved: { type: boolean }, comment: { type: string, maxLength: 300 } }
      required: [approved, comment]
      additionalProperties: false
    repeat: { from: writer, until: outputs.critic.approved || iteration == 3, max_iterations: 3 }

output: writer
